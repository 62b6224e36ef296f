// Every selector for the host's page. No other file names one.
const SHELL = "#root > .fixed.inset-0";
const DRAWER = `${SHELL} > .fixed.inset-0.z-50`;

export const HOST = {
  root: "#root",
  shell: SHELL,
  sessionList: `${SHELL} .flex-shrink-0:has(> .nav-divider) + .overscroll-contain`,
  collapsedRail: `${SHELL} button:has(> .lucide-panel-left-open)`,
  openDrawer: `${DRAWER}.visible`,
  drawerBackdrop: `${DRAWER}.visible > button`,
  menuButton: ".pwa-menu-button",
  messages: ".chat-messages-pane",
  message: "[data-message-timestamp]:not([data-message-timestamp] *)",
  composer: ".chat-composer-shell",
  composerForm: 'form[data-slot="prompt-input"]',
  composerFooter: '[data-slot="prompt-input-footer"]',
  composerText: '[data-slot="prompt-input-textarea"], [data-slot="prompt-input-body"] > [aria-hidden] > div',
  composerTools: '[data-slot="prompt-input-tools"]',
  quickSettingsHandle: `${SHELL} > button.fixed.right-0`,
  chatTab: `${SHELL} .pwa-header-safe [role="tab"]`,
} as const;

/** The host's list, and the tabs and search that drive it, given a guest placed just before that list. */
export const listBehind = (guest: string): string =>
  `${guest} + .overscroll-contain, .flex-shrink-0:has(+ ${guest}) > div > .space-y-2`;

export const find = (name: keyof typeof HOST): HTMLElement | null => document.querySelector(HOST[name]);

/** What a signed-in page should have and does not, for `cockpit doctor`. */
export function missingAnchors(): string[] {
  const isDrawn = find("shell") !== null;
  const missing = isDrawn && !find("sessionList") && !find("collapsedRail") ? ["sessionList"] : [];
  return find("composerForm") && !find("composerTools") ? [...missing, "composerTools"] : missing;
}
