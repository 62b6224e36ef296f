// The page's copy of the board. Each row and each part of the layout is a signal, so a change redraws only itself.
import { batch, type Signal, signal } from "@preact/signals";
import { setServerTime } from "./clock";
import type { BoardFrame, Item, Layout, Row, State } from "./protocol";

export const layout: { [Part in keyof Layout]: Signal<Layout[Part]> } = {
  labels: signal({}),
  tabs: signal([]),
  repos: signal({}),
  sections: signal([]),
  needsYou: signal(0),
  revision: signal(0),
  problems: signal([]),
  loading: signal(null),
  order: signal([]),
  updates: signal([]),
  unowned: signal(0),
  panels: signal(0),
  pinned: signal({}),
  shown: signal(null),
};

/** Why the copy cannot be trusted, or "" while it is live. */
export const outage = signal("");
/** Counts snapshots: 0 until the first, and one more for each reconnection. */
export const epoch = signal(0);

/** A row that has left the current list is kept, since a list held under a pointer still draws it. */
export const rows = new Map<string, Signal<Row & { gone?: true }>>();

/** Those in `layout.order`. */
export const items = new Map<string, Signal<Item>>();

function put<Entry extends { id: string }>(known: Map<string, Signal<Entry>>, entries: Entry[]) {
  for (const entry of entries) {
    const kept = known.get(entry.id);
    if (kept) kept.value = entry;
    else known.set(entry.id, signal(entry));
  }
}

/** Nothing keeps its colour once it may be out of date. */
export const shownState = (state: State): State => (outage.value ? "unknown" : state);

export function apply({ type, now, rows: changed = [], gone = [], items: raised = [], ...parts }: BoardFrame): void {
  batch(() => {
    for (const id of type === "snapshot" ? rows.keys() : gone) {
      const row = rows.get(id);
      if (row) row.value = { ...row.value, gone: true };
    }
    put(rows, changed);
    put(items, raised);
    if (parts.order) {
      const listed = new Set(parts.order);
      for (const id of items.keys()) if (!listed.has(id)) items.delete(id);
    }
    if (now) setServerTime(now);
    for (const [part, value] of Object.entries(parts)) {
      (layout[part as keyof Layout] as Signal<unknown>).value = value;
    }
    if (type === "snapshot") {
      outage.value = "";
      epoch.value += 1;
    }
  });
}
