// The hidden list's own data and handlers, read from React. They do exactly what its buttons do, in any of its modes.
import { find } from "./selectors";

export interface Project {
  displayName: string;
  fullPath: string;
}

interface ListProps {
  projects: Project[];
  onNewSession(project: Project): void;
  onSessionDelete(hostId: string): void;
  onRefresh(): void;
}

interface Fiber {
  return: Fiber | null;
  alternate: Fiber | null;
  stateNode?: { current?: Fiber };
  memoizedProps?: Partial<ListProps> | null;
}

function top(fiber: Fiber): Fiber {
  return fiber.return ? top(fiber.return) : fiber;
}

export function hostList(): ListProps | undefined {
  const node = find("sessionList") ?? find("collapsedRail") ?? {};
  let fiber = Object.entries(node).find(([key]) => key.startsWith("__reactFiber$"))?.[1] as Fiber | null | undefined;
  while (
    fiber &&
    !(fiber.memoizedProps?.onRefresh && fiber.memoizedProps.onSessionDelete && fiber.memoizedProps.projects)
  ) {
    fiber = fiber.return;
  }
  if (!fiber) return undefined;
  // React keeps two copies of each component, and a node may point at the one from the render before.
  const root = top(fiber);
  const current = root.stateNode?.current === root ? fiber : (fiber.alternate ?? fiber);
  return current.memoizedProps as ListProps;
}
