import { layout, rows } from "../core/board";
import type { Section } from "../core/protocol";
import { Fold } from "../ui/fold";
import { openSheet } from "../ui/sheet";
import { Bundles } from "./bundles";
import { useRowsDrawn } from "./by-parts";
import { openFileMany } from "./file-many";
import { useHeld } from "./hold";
import { TopicPicker } from "./move";
import { RemoteRows } from "./remote-rows";
import { LiveRow } from "./row";
import { tab } from "./view";

export function Topics() {
  const { group = null, earlier = 0, archived = 0 } = tab.value ?? {};
  const repos = layout.repos.value;
  const inTab = (id: string) => group === null || repos[rows.get(id)?.peek().repo ?? ""]?.group === group;
  const live = layout.sections.value
    .map((section) => ({ ...section, ids: section.ids.filter(inTab) }))
    .filter(({ ids }) => ids.length);
  const held = useHeld({ sections: live, earlier, archived }, live.length ? group : 0);
  const placed = new Set(held.sections.flatMap(({ ids }) => ids));
  const arrivals = live.flatMap(({ ids }) => ids.filter((id) => !placed.has(id)));
  let left = useRowsDrawn(placed.size, group);
  const drawn = held.sections.flatMap((section) => {
    const ids = section.ids.slice(0, Math.max(0, left));
    left -= section.ids.length;
    return ids.length ? { ...section, ids } : [];
  });
  return (
    <>
      {drawn.map((section) => (
        <Topic key={section.loops ? 0 : (section.topic ?? "")} {...section} />
      ))}
      {!held.sections.length && layout.loading.value === null && !layout.problems.value.length && (
        <p class="cp-empty">{earlier || archived ? "Nothing current." : "No sessions yet. Start one above."}</p>
      )}
      {held.earlier > 0 && <Shelf shelf="earlier" name="Earlier" count={earlier} group={group} />}
      {held.archived > 0 && <Shelf shelf="archived" name="Archived" count={archived} group={group} />}
      {arrivals.length > 0 && (
        <section aria-label="Just in">
          <h2 class="cp-heading">Just in</h2>
          <ul>
            {arrivals.map((id) => (
              <LiveRow key={id} id={id} withTopic />
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

function openRename(old: string, anchor: Element) {
  const label = "A new name, or a topic to merge into";
  openSheet(
    `Rename or merge ${old}`,
    <TopicPicker command={{ do: "rename_topic", old }} current={old} label={label} />,
    anchor,
  );
}

function Topic({ topic, ids, loops }: Section) {
  const name = loops ? "Loops" : (topic ?? "No topic");
  return (
    <section aria-label={name}>
      <h2 class="cp-heading" data-topic={topic ?? undefined} dir="auto">
        <button
          type="button"
          disabled={loops}
          title={loops ? undefined : topic ? "Rename or merge" : "File sessions"}
          onClick={({ currentTarget }) => (topic ? openRename(topic, currentTarget) : openFileMany(currentTarget))}
        >
          {name}
        </button>
      </h2>
      <Bundles entries={ids} row={(id) => <LiveRow key={id} id={id} withTopic={loops} />} />
    </section>
  );
}

interface ShelfProps {
  shelf: "earlier" | "archived";
  name: string;
  count: number;
  group: string | null;
}

function Shelf({ shelf, name, count, group }: ShelfProps) {
  return (
    <Fold name={name} count={count}>
      <RemoteRows command={{ do: "shelf", shelf, group }} />
    </Fold>
  );
}
