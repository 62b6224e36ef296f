// What the server sends. Its side is plugin_server/board/: sidebar.py, inbox.py and pages.py.
import type { Recap, Waiting } from "./recap";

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
  loop?: boolean;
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
  loops?: boolean;
}

export interface RowPage {
  rows: Row[];
  total: number;
}

export interface Question {
  question: string;
  options: { label: string; description: string }[];
  multiSelect: boolean;
}

export interface Part {
  style: "code" | "diff" | "plain";
  text: string;
  label: string;
}

export interface Update {
  id: string;
  session: string;
  hostId: string | null;
  title: string;
  text: string;
  at: number;
  message: Waiting | null;
}

export interface Item extends Update {
  topic: string | null;
  kind: string;
  key: string;
  actions: string[];
  note: string;
  deadline: number | null;
  view: { parts?: Part[]; questions?: Question[]; html?: string };
}

export interface Shown {
  hostId: string;
  recap: Recap | null;
  deliveries: number;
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
  order: string[];
  updates: Update[];
  unowned: number;
  /** Changes when a panel has something new. */
  panels: number;
  pinned: Record<string, { mode: string; allowed: string[] | null; denied: string[] }>;
  shown: Shown | null;
}

export type BoardFrame = Partial<Layout> & {
  type: "snapshot" | "changes";
  now?: number;
  rows?: Row[];
  gone?: string[];
  items?: Item[];
};

export type Frame =
  | BoardFrame
  | { type: "hello"; build: string }
  | { type: "refused"; cause: string }
  | { type: "reply"; id: number; result?: unknown; error?: string };
