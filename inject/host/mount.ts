// Keep Cockpit's nodes and rules in a page that rebuilds its own.
import { find, HOST, listBehind } from "./selectors";

/** Calls back now, and after each change to the host's page but before that is painted. */
export function onRedraw(redrawn: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(redrawn);
  observer.observe(find("root") ?? document.body, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
  redrawn();
}

export function keepBeside(
  guest: HTMLElement,
  where: InsertPosition,
  anchor: keyof typeof HOST,
  signal: AbortSignal,
): void {
  onRedraw(() => {
    if (!guest.isConnected) find(anchor)?.insertAdjacentElement(where, guest);
  }, signal);
  signal.addEventListener("abort", () => guest.remove());
}

/** Each rule that hides something depends on the guest that replaces it, so a failure leaves the host whole. */
const HOST_RULES = `
  ${listBehind('[data-cockpit="sidebar"][data-list="topics"]')} { display: none; }
  html[data-cockpit-docked] :is(${HOST.shell}, ${HOST.quickSettingsHandle}) {
    right: var(--cp-dock-width);
  }
  [data-cockpit="loop-bar"]:has(> *) + ${HOST.messages} { background: hsl(var(--cp-violet) / 0.06); }
  @media (max-width: 639px) {
    ${HOST.composerFooter}:has(.cp-badge) { position: relative; }
    ${HOST.composerForm}:has(.cp-badge) :is(${HOST.composerText}) { padding-right: 52px; }
  }
  html[data-cockpit-alert] :is(${HOST.menuButton}, ${HOST.collapsedRail}) {
    position: relative;
    color: var(--cp-alert-ink);
    background: var(--cp-alert-fill);
  }
  html[data-cockpit-alert] :is(${HOST.menuButton}, ${HOST.collapsedRail}) > svg { color: inherit; }
  html[data-cockpit-alert] :is(${HOST.menuButton}, ${HOST.collapsedRail})::after {
    content: var(--cp-alert-mark);
    position: absolute;
    top: -4px;
    right: -5px;
    min-width: 16px;
    padding: 0 4px;
    border-radius: 8px;
    font: 700 10px/16px system-ui, sans-serif;
    color: var(--cp-alert-mark-ink);
    background: var(--cp-alert-mark-fill);
  }
`;

export function addStyles(css: string, signal: AbortSignal): void {
  const style = Object.assign(document.createElement("style"), { textContent: css + HOST_RULES });
  style.dataset.cockpit = "styles";
  document.head.append(style);
  signal.addEventListener("abort", () => style.remove());
}
