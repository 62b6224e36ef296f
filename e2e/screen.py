"""What a person sees and does in the page."""

from playwright.sync_api import expect

HOST_LIST = "#root .flex-shrink-0:has(> .nav-divider) ~ .overscroll-contain"


class Screen:
    def __init__(self, page):
        self.page = page
        self.is_phone = page.viewport_size["width"] < 768
        self.sidebar = page.locator('[data-cockpit="sidebar"]')
        self.rows = self.sidebar.locator("[data-cockpit-session]")
        self.host_list = page.locator(HOST_LIST)
        self.menu_button = page.locator(".pwa-menu-button")
        self.composer = page.locator("[data-slot=prompt-input-textarea]")
        self.inbox = page.locator('[data-cockpit="inbox"]')
        self.sidecar = page.locator('[data-cockpit="sidecar"]')
        self.panel = page.locator('[data-cockpit="panel"]')
        self.badge = page.locator('[data-cockpit="badge"]')
        self.sheet = page.locator("[data-cockpit] dialog")

    def press(self, target):
        target.tap() if self.is_phone else target.click()

    def button(self, name, within=None):
        self.press((within or self.page).get_by_role("button", name=name, exact=True).filter(visible=True))

    def choose(self, name):
        self.button(name, self.sheet)

    def row(self, session):
        return self.sidebar.locator(f'[data-cockpit-session="{session.id}"]')

    def shows(self, session, state, why=None):
        expect(self.row(session)).to_have_attribute("data-state", state)
        if why:
            expect(self.row(session)).to_contain_text(why)
        return self

    def show_list(self):
        expect(self.host_list).to_be_attached()
        if self.is_phone:
            expect(self.page.locator(".fixed.inset-0.z-50.invisible")).to_be_attached()
            self.menu_button.tap()
        return self

    def open(self, session):
        self.press(self.row(session).get_by_role("link"))

    def row_menu(self, session, choice):
        self.press(self.row(session).get_by_role("button"))
        self.choose(choice)

    def item(self, session_title):
        """Its card in the inbox, which on a phone takes the one tap."""
        if self.is_phone and not self.inbox.is_visible():
            self.button("Needs you")
        return self.inbox.get_by_role("article", name=session_title, exact=True)

    def show_sidecar(self):
        if self.is_phone:
            self.button("Sidecar")
        return self.sidecar

    def show_panel(self, name):
        handle = self.page.get_by_role("button", name="Sidecar", exact=True)
        tabs = self.page.get_by_role("navigation", name="Panels")
        expect(handle.or_(tabs).first).to_be_visible()
        if not tabs.is_visible():
            self.press(handle)
        self.button(name, tabs)
        return self.panel

    def section(self, name):
        return self.sidebar.get_by_role("region", name=name, exact=True)

    def plugin_settings(self):
        self.button("Settings")
        self.page.get_by_role("button", name="Plugins").filter(visible=True).click()

    def flip_switch(self):
        self.page.locator("label:has(input[aria-label$=Cockpit])").click()

    def is_without_cockpit(self):
        expect(self.page.locator("[data-cockpit], [data-cockpit-alert]")).to_have_count(0)
        expect(self.host_list).to_have_css("display", "block")
