"""Alerts, from PagerDuty and from Alertmanager."""
