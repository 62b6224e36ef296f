// While a pointer or a thumb is on a list, its entries keep their places. What they show stays live.
import { computed, signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { layout } from "../core/board";
import { isSheetOpen } from "./sheet";

const THUMB_MS = 3000; // a thumb that has lifted is likely on its way back

export class Hold {
  private hovering = signal(false);
  private touching = signal(false);
  private settlements = signal(0);
  readonly held = computed(
    () => (this.hovering.value || this.touching.value || isSheetOpen()) && layout.loading.value === null,
  );

  /** Let the list catch up once, after something that the person did and expects to see. */
  settle = (): void => {
    this.settlements.value += 1;
  };

  /** `live`, or while the list is held, what it was. A new `subject` is never held back. */
  useHeld = <Value>(live: Value, subject?: unknown): Value => {
    const kept = useRef({ live, subject, settlement: 0 });
    const settlement = this.settlements.value;
    if (!this.held.value || kept.current.settlement !== settlement || kept.current.subject !== subject) {
      kept.current = { live, subject, settlement };
    }
    return kept.current.live;
  };

  under(list: HTMLElement, abort: AbortSignal): void {
    const { hovering, touching } = this;
    const options = { capture: true, passive: true, signal: abort };
    const isInside = (event: Event) => event.target instanceof Node && list.contains(event.target);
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
    const touch = () => {
      clearTimeout(lifted);
      touching.value = true;
    };
    addEventListener("pointermove", trackMouse, options);
    list.addEventListener("pointerleave", trackMouse, { signal: abort });
    // Someone who types elsewhere has parked the mouse.
    addEventListener("keydown", (event) => (hovering.value &&= isInside(event)), options);
    // Any touch counts, since the one that opens the list comes just before the one on an entry.
    addEventListener("touchstart", touch, options);
    for (const end of ["touchend", "touchcancel"]) addEventListener(end, linger, options);
    list.addEventListener("scroll", () => touching.value && linger(), options);
    abort.addEventListener("abort", () => {
      hovering.value = touching.value = false;
    });
  }
}
