// Show what needs the person where the list cannot be seen: on the menu button and in the tab's title.
import { effect, type ReadonlySignal } from "@preact/signals";

// The host puts its own mark first, and looks for it there to take it off.
const TITLE = /^(\[Done\] )?(?:🟠 \(\d+\) |\(\?\) )?/u;

/** `waiting` is how many sessions need the person, or null when that is not known. */
export function showAlert(waiting: ReadonlySignal<number | null>, signal: AbortSignal): void {
  const { dataset } = document.documentElement;
  const style = document.head.appendChild(document.createElement("style"));

  function show(count: number | null) {
    const mark = count === null ? "(?) " : count ? `🟠 (${count}) ` : "";
    const title = document.title.replace(TITLE, `$1${mark}`);
    if (title !== document.title) document.title = title;
    style.textContent = `html { --cp-alert-mark: "${count ?? "?"}"; }`;
    if (count === 0) delete dataset.cockpitAlert;
    else dataset.cockpitAlert = count ? "needs_you" : "unknown";
  }

  const retitled = new MutationObserver(() => show(waiting.value));
  const titleNode = document.querySelector("title");
  if (titleNode) retitled.observe(titleNode, { childList: true });
  const stop = effect(() => show(waiting.value));
  signal.addEventListener("abort", () => {
    stop();
    retitled.disconnect();
    show(0);
    style.remove();
  });
}
