// The host stops the running turn on any Escape that nobody has handled.
export const ESCAPE = "cockpit-escape";

export function shieldEscape(signal: AbortSignal): void {
  const shield = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    const focused = event.target instanceof Element && event.target.closest("[data-cockpit]") ? event.target : null;
    const target = document.querySelector("[data-cockpit] dialog[open]") ?? focused;
    if (!target) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.isComposing) target.dispatchEvent(new Event(ESCAPE, { bubbles: true }));
  };
  addEventListener("keydown", shield, { capture: true, signal });
}
