"""Chromium, set up to see a lab as a phone or a desktop would."""

import os
import shutil

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1440, "height": 900}}


def launch_options():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    # The host's page asks for web fonts and news of updates.
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return {"executable_path": next(filter(None, map(shutil.which, names)), None), "args": [offline]}


def signed_in(lab):
    storage = [{"name": "auth-token", "value": lab.token}]
    return {"storage_state": {"cookies": [], "origins": [{"origin": lab.url, "localStorage": storage}]}}
