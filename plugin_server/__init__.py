"""Cockpit for CloudCLI."""
