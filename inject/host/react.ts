// Read what the host's components were given, where its page offers no other way.
import { find } from "./selectors";

interface Fiber {
  child: Fiber | null;
  sibling: Fiber | null;
  stateNode: { current: Fiber };
  memoizedProps?: object | null;
}

/** From the root, because a node's own link into React may lead to the render before. */
export function findProps<Props>(fits: (props: Partial<Props>) => unknown): Props | undefined {
  const container = Object.entries(find("root") ?? {}).find(([key]) => key.startsWith("__reactContainer$"));
  const queue = container ? [(container[1] as Fiber).stateNode.current] : [];
  for (const fiber of queue) {
    if (fiber.memoizedProps && fits(fiber.memoizedProps)) return fiber.memoizedProps as Props;
    for (let child = fiber.child; child; child = child.sibling) queue.push(child);
  }
  return undefined;
}
