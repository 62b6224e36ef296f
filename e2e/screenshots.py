"""`make screenshots`: the pictures in docs/, taken of the demo."""

import argparse
from pathlib import Path

from playwright.sync_api import sync_playwright

from e2e.demo import fill_panels, populate
from e2e.rig import browser
from e2e.rig.lab import CHECKOUT, Lab
from e2e.screen import Screen

FORMS = {"desktop": browser.DESKTOP, "phone": browser.PHONE | {"device_scale_factor": 2}}
PUBLISHED = {
    "sidebar-desktop-light",
    "sidebar-phone-dark",
    "inbox-phone-light",
    "sidecar-phone-light",
    "agents-phone-dark",
    "loop-desktop-dark",
    "prs-phone-light",
    "review-phone-dark",
    "oncall-phone-light",
}


def scenes(screen, sessions):
    """Sets each scene up, then gives its name."""
    screen.show_list().shows(sessions["new tax rates"], "needs_you")
    yield "sidebar"
    if screen.is_phone:
        screen.open(sessions["reconcile payouts"])
        yield "chat"
        screen.button("Needs you")
        yield "inbox"
        screen.button("Sidecar")
        yield "sidecar"
        screen.button("Hide the sidecar")
        screen.show_list()
    screen.open(sessions["month end"])
    screen.press(screen.badge.and_(screen.page.locator('[data-running="1"]')))
    yield "agents"
    screen.page.keyboard.press("Escape")
    screen.show_list().open(sessions["payment watch"])
    screen.page.wait_for_selector("[data-cockpit-end]")
    yield "loop"
    screen.button("Edit settings", screen.show_sidecar())
    yield "loop-form"
    screen.choose("Cancel")
    screen.show_panel("On call").get_by_text("PaymentErrors").wait_for()
    yield "oncall"
    pull = screen.show_panel("My PRs").get_by_text("Round coupons once")
    pull.wait_for()
    yield "prs"
    screen.press(pull)
    screen.panel.get_by_text("Local warnings").wait_for()
    yield "review"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", type=Path, metavar="FOLDER", help="save every scene, form and theme there instead")
    everything = parser.parse_args().all
    with Lab() as lab, sync_playwright() as playwright:
        sessions = populate(lab.install().start().await_plugin())
        fill_panels(lab)
        chromium = playwright.chromium.launch(**browser.launch_options())
        for form, theme in ((form, theme) for form in FORMS for theme in ("light", "dark")):
            lab.api("PATCH", "/api/user/preferences", {"theme": theme})
            with chromium.new_context(**FORMS[form] | browser.signed_in(lab), color_scheme=theme) as context:
                page = context.new_page()
                page.goto(f"{lab.url}/session/{sessions['reconcile payouts'].host_id}")
                page.wait_for_selector(".chat-message")
                for scene in scenes(Screen(page), sessions):
                    name = f"{scene}-{form}-{theme}"
                    if everything or name in PUBLISHED:
                        page.wait_for_timeout(600)  # for the host's transitions
                        page.screenshot(path=(everything or CHECKOUT / "docs/images") / f"{name}.png")


if __name__ == "__main__":
    main()
