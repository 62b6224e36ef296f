// The hidden list's own data and handlers, read from React. They do exactly what its buttons do, in any of its modes.
import { find } from "./selectors";

export interface Project {
  displayName: string;
  fullPath: string;
}

interface ListProps {
  projects: Project[];
  isLoading: boolean;
  onNewSession(project: Project): void;
  onSessionDelete(hostId: string): void;
  onRefresh(): void;
}

interface Fiber {
  child: Fiber | null;
  sibling: Fiber | null;
  stateNode: { current: Fiber };
  memoizedProps?: Partial<ListProps> | null;
}

/** From the root, because a node's own link into React may lead to the render before. */
export function hostList(): ListProps | undefined {
  const container = Object.entries(find("root") ?? {}).find(([key]) => key.startsWith("__reactContainer$"));
  const queue = container ? [(container[1] as Fiber).stateNode.current] : [];
  for (const fiber of queue) {
    const props = fiber.memoizedProps;
    if (props?.projects && props.onNewSession && props.onSessionDelete && props.onRefresh) return props as ListProps;
    for (let child = fiber.child; child; child = child.sibling) queue.push(child);
  }
  return undefined;
}
