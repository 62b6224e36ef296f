// The page's copy of the board. Each row and each part of the layout is a signal, so a change redraws only itself.
import { batch, type Signal, signal } from "@preact/signals";
import type { BoardFrame, Layout, Row, State } from "./protocol";

export const layout: { [Part in keyof Layout]: Signal<Layout[Part]> } = {
  labels: signal({}),
  tabs: signal([]),
  repos: signal({}),
  sections: signal([]),
  needsYou: signal(0),
  revision: signal(0),
  problems: signal([]),
  loading: signal(null),
};

/** Why the copy cannot be trusted, or "" while it is live. */
export const outage = signal("");
/** Counts snapshots: 0 until the first, and one more for each reconnection. */
export const epoch = signal(0);

/** A row that has left the current list is kept, since a list held under a pointer still draws it. */
export const rows = new Map<string, Signal<Row & { gone?: true }>>();

/** Nothing keeps its colour once it may be out of date. */
export const shownState = (state: State): State => (outage.value ? "unknown" : state);

export function apply({ type, rows: changed = [], gone = [], ...parts }: BoardFrame): void {
  batch(() => {
    for (const id of type === "snapshot" ? rows.keys() : gone) {
      const row = rows.get(id);
      if (row) row.value = { ...row.value, gone: true };
    }
    for (const row of changed) {
      const known = rows.get(row.id);
      if (known) known.value = row;
      else rows.set(row.id, signal(row));
    }
    for (const [part, value] of Object.entries(parts)) {
      (layout[part as keyof Layout] as Signal<unknown>).value = value;
    }
    if (type === "snapshot") {
      outage.value = "";
      epoch.value += 1;
    }
  });
}
