import { render, type VNode } from "preact";

/** A node of Cockpit's with `content` drawn in it, for the caller to place. */
export function mountPart(name: string, content: VNode, signal: AbortSignal): HTMLElement {
  const node = document.createElement("div");
  node.dataset.cockpit = name;
  render(content, node);
  signal.addEventListener("abort", () => {
    render(null, node);
    node.remove();
  });
  return node;
}
