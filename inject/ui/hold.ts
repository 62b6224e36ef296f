// While a pointer or a thumb is on the sidebar, its rows keep their places. Their colours stay live.
import { computed, signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { layout } from "../core/board";
import { isSheetOpen } from "../ui/sheet";

const THUMB_MS = 3000; // a thumb that has lifted is likely on its way back

const hovering = signal(false);
const touching = signal(false);
const settlements = signal(0);
const held = computed(() => (hovering.value || touching.value || isSheetOpen()) && layout.loading.value === null);

/** Let the list catch up once, after something that the person did and expects to see. */
export function settle(): void {
  settlements.value += 1;
}

/** `live`, or while the list is held, what it was. A new `subject` is never held back. */
export function useHeld<Value>(live: Value, subject?: unknown): Value {
  const kept = useRef({ live, subject, settlement: 0 });
  const settlement = settlements.value;
  if (!held.value || kept.current.settlement !== settlement || kept.current.subject !== subject) {
    kept.current = { live, subject, settlement };
  }
  return kept.current.live;
}

export function holdUnderPointer(sidebar: HTMLElement, abort: AbortSignal): void {
  const options = { capture: true, passive: true, signal: abort };
  const isInside = (event: Event) => event.target instanceof Node && sidebar.contains(event.target);
  let lifted = 0;
  const linger = () => {
    clearTimeout(lifted);
    lifted = window.setTimeout(() => {
      touching.value = false;
    }, THUMB_MS);
  };
  const trackMouse = (event: PointerEvent) => {
    if (event.pointerType !== "touch") hovering.value = isInside(event) && event.type !== "pointerleave";
  };
  addEventListener("pointermove", trackMouse, options);
  sidebar.addEventListener("pointerleave", trackMouse, { signal: abort });
  // Someone who types elsewhere has parked the mouse.
  addEventListener("keydown", (event) => (hovering.value &&= isInside(event)), options);
  // Any touch counts, since the one that opens the drawer comes just before the one on a row.
  addEventListener(
    "touchstart",
    () => {
      clearTimeout(lifted);
      touching.value = true;
    },
    options,
  );
  for (const end of ["touchend", "touchcancel"]) addEventListener(end, linger, options);
  sidebar.addEventListener("scroll", () => touching.value && linger(), options);
}
