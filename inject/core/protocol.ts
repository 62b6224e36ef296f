// What the server sends. Its side is plugin_server/board/sidebar.py.
export type State = "needs_you" | "working" | "unknown" | "loose_ends" | "ready";
export type Shelf = "current" | "earlier" | "archived";

export interface Row {
  id: string;
  hostId: string | null;
  title: string;
  topic: string | null;
  state: State;
  why: string;
  unread: boolean;
  done: number;
  total: number;
  repo: string;
  minute: number;
  shelf: Shelf;
  dismissible: string[];
  passage?: string;
}

export interface Tab {
  group: string | null;
  state: State;
  counts: string;
  earlier: number;
  archived: number;
}

export interface Repo {
  name: string;
  initials: string;
  hue: number;
  group: string;
}

export interface Section {
  topic: string | null;
  ids: string[];
}

export interface RowPage {
  rows: Row[];
  total: number;
}

export interface Layout {
  labels: Partial<Record<State, string>>;
  tabs: Tab[];
  repos: Record<string, Repo>;
  sections: Section[];
  needsYou: number;
  revision: number;
  problems: string[];
  loading: number | null;
}

export type BoardFrame = { type: "snapshot" | "changes"; rows?: Row[]; gone?: string[] } & Partial<Layout>;

export type Frame =
  | BoardFrame
  | { type: "hello"; build: string }
  | { type: "refused"; cause: string }
  | { type: "reply"; id: number; result?: unknown; error?: string };
