import { useLayoutEffect, useRef } from "preact/hooks";

/** A ref whose element is given to `start`, with a signal that aborts when it goes. */
export function useMounted<Node extends HTMLElement>(start: (node: Node, signal: AbortSignal) => void) {
  const ref = useRef<Node>(null);
  useLayoutEffect(() => {
    const mounted = new AbortController();
    if (ref.current) start(ref.current, mounted.signal);
    return () => mounted.abort();
  }, []);
  return ref;
}
