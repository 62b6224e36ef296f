import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Shows the start of something long, and says so: what is cut off could be the part that matters. */
export function Clamp({ children }: { children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const isCut = useSignal(false);
  const isOpen = useSignal(false);
  useLayoutEffect(() => {
    const node = box.current;
    if (!node) return;
    const measure = () => {
      isCut.value = node.scrollHeight > node.clientHeight + 1;
    };
    const resized = new ResizeObserver(measure);
    resized.observe(node);
    measure();
    return () => resized.disconnect();
  }, []);
  const toggle = () => {
    isOpen.value = !isOpen.value;
  };
  return (
    <div>
      <div ref={box} class="cp-clamp" data-open={isOpen.value || undefined} data-cut={isCut.value || undefined}>
        {children}
      </div>
      {(isCut.value || isOpen.value) && (
        <button type="button" class="cp-link" onClick={toggle}>
          {isOpen.value ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
