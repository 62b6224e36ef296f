// The hidden list's own data and handlers, read from React. They do exactly what its buttons do, in any of its modes.
import { findProps } from "./react";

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

export const hostList = (): ListProps | undefined =>
  findProps<ListProps>((props) => props.projects && props.onNewSession && props.onSessionDelete && props.onRefresh);
