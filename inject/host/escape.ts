// The host stops the running turn on any Escape that nobody has handled.
export const ESCAPE = "cockpit-escape";

const isOurs = (target: EventTarget | null): target is Element =>
  target instanceof Element && target.closest("[data-cockpit]") !== null;

export function shieldEscape(signal: AbortSignal): void {
  let lastUsed: Element | null = null;
  const noteUse = ({ target }: Event) => {
    lastUsed = isOurs(target) ? target : null;
  };
  for (const use of ["pointerdown", "focusin"]) addEventListener(use, noteUse, { capture: true, signal });
  const shield = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    // The focus falls to the body when the button that had it goes.
    const focused = isOurs(event.target) ? event.target : event.target === document.body ? lastUsed : null;
    const target =
      document.querySelector("[data-cockpit] dialog[open]") ??
      focused ??
      document.querySelector('[data-cockpit="dock"][data-shape="sheet"]');
    if (!target) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.isComposing) target.dispatchEvent(new Event(ESCAPE, { bubbles: true }));
  };
  addEventListener("keydown", shield, { capture: true, signal });
}
