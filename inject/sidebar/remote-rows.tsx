// Rows that the page does not hold: a shelf or a search, asked for a part at a time.
import { useLayoutEffect, useState } from "preact/hooks";
import { epoch, layout, rows } from "../core/board";
import { type Command, request } from "../core/connection";
import type { Row, RowPage } from "../core/protocol";
import { ShowMore } from "../ui/button";
import { Bundles } from "./bundles";
import { useRowsDrawn } from "./by-parts";
import { useHeld } from "./hold";
import { SessionRow } from "./row";

const PART = 50;

interface RemoteRowsProps {
  command: Command;
  /** Ask once for everything, instead of again whenever the board changes. */
  once?: boolean;
  whenEmpty?: string;
}

export function RemoteRows({ command, once, whenEmpty }: RemoteRowsProps) {
  const [limit, setLimit] = useState(PART);
  const [answer, setAnswer] = useState<{ to: string; page?: RowPage; error?: string }>();
  const asked = JSON.stringify(once ? command : { ...command, limit });
  const changes = once ? [] : [epoch.value, layout.revision.value, layout.sections.value];
  // Before the paint, so that the server works while the browser does.
  useLayoutEffect(() => {
    let wanted = true;
    request<RowPage>(JSON.parse(asked)).then(
      (page) => wanted && setAnswer({ to: asked, page }),
      (error: Error) => wanted && setAnswer({ to: asked, error: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [asked, ...changes]);
  const page = useHeld(answer?.page, answer?.page && answer.to);
  const drawn = useRowsDrawn(page?.rows.length ?? 0, JSON.stringify(command));
  if (!page) return <p class="cp-empty">{answer?.error ?? "Looking…"}</p>;
  const latest = new Map(answer?.page?.rows.map((row) => [row.id, row]));
  return (
    <>
      <Bundles
        entries={page.rows.slice(0, drawn)}
        row={(row) => <FoundRow key={row.id} found={latest.get(row.id) ?? row} gone={!latest.has(row.id)} />}
      />
      {!page.total && <p class="cp-empty">{whenEmpty}</p>}
      {page.total > page.rows.length && <ShowMore onClick={() => setLimit(limit + PART)} />}
    </>
  );
}

function FoundRow({ found, gone }: { found: Row; gone: boolean }) {
  const live = rows.get(found.id)?.value;
  return <SessionRow row={live && !live.gone ? { ...live, passage: found.passage } : found} gone={gone} withTopic />;
}
