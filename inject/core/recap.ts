// A session's recap, as `cockpit recap --json` prints it. Its side is plugin_server/rules/recap.py.
import type { State } from "./protocol";

export interface Waiting {
  id: string;
  text: string;
  state: "held" | "sending" | "withdrawn" | "failed";
  why: string;
  attachments: number;
  can_hurry: boolean;
}

export interface Phase {
  title: string;
  status: "done" | "running" | "queued" | "failed" | "skipped";
  done: number;
  total: number;
}

export interface Member {
  id: string;
  kind: "agent" | "workflow" | "command" | "monitor" | "job";
  label: string;
  state: State;
  status: string;
  model: string;
  began: number;
  ended: number;
  phases: Phase[];
  log: string;
}

export interface Crew {
  running: number | null;
  doubt: string;
  members: Member[];
  unlisted: number;
  bar: Phase[];
  at_risk: string;
}

export interface Products {
  total: number;
  latest: { text: string; note: string; url: string }[];
}

export interface LooseEnd {
  key: string;
  text: string;
}

export interface Run {
  number: number;
  at: number;
  ended: number;
  outcome: "running" | "done" | "stopped" | "failed";
  summary: string;
}

export interface Loop {
  id: string;
  name: string;
  goal: string;
  instructions: string;
  schedule: string;
  folder: string;
  model: string;
  mode: string;
  budget: number;
  limit: number;
  is_on: boolean;
  custody: "proposed" | "arriving" | "loop" | "leaving" | "person" | "archived";
  has_the_session: boolean;
  state: string;
  next_at: number | null;
  today: string;
  week: [day: string, spend: number][];
  runs: Run[];
  suggested_goal: string;
  suggested_schedule: string;
}

export interface Recap {
  id: string;
  title: string;
  topic: string | null;
  state: State;
  archived: boolean;
  wrapping_up: boolean;
  stage: string | null;
  stages: string[];
  label: string;
  report: { at: number; doing: string; stands: string; blocked: string } | null;
  doing: string;
  stands: string;
  prompts: string[];
  progress: { done: number; total: number };
  steps: { text: string; status: string }[];
  files: Products;
  commits: Products;
  prs: Products;
  pages: Products;
  spend: string;
  loose_ends: LooseEnd[];
  left_open: string[];
  git_problem: string;
  messages: Waiting[];
  crew: Crew;
  loop: Loop | null;
  related: { role: string; session: string; host_id: string | null; title: string; state: State }[];
}
