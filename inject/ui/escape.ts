import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { ESCAPE } from "../host/escape";

/** Escape inside `element`. The key itself never arrives, since it is kept from the host. */
export function useEscape(element: RefObject<HTMLElement | null>, handle: () => void): void {
  useLayoutEffect(() => {
    const node = element.current;
    node?.addEventListener(ESCAPE, handle);
    return () => node?.removeEventListener(ESCAPE, handle);
  });
}
