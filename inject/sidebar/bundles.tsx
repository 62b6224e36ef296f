import type { VNode } from "preact";

const BUNDLE = 6;

/** A list of rows, in bundles that the browser can skip. */
export function Bundles<Entry>({ entries, row }: { entries: Entry[]; row(entry: Entry): VNode }) {
  return Array.from({ length: Math.ceil(entries.length / BUNDLE) }, (_, place) => {
    const own = entries.slice(place * BUNDLE, (place + 1) * BUNDLE);
    return (
      <ul key={place} class="cp-rows" style={{ "--cp-count": own.length }}>
        {own.map(row)}
      </ul>
    );
  });
}
