// File many sessions at once, from every shelf.
import { useSignal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { layout } from "../core/board";
import { request } from "../core/connection";
import type { RowPage } from "../core/protocol";
import { Button, ShowMore } from "../ui/button";
import { Field } from "../ui/field";
import { openSheet } from "../ui/sheet";
import { toastFailure } from "../ui/toast";
import { TopicPicker } from "./move";
import { RepoIcon } from "./repo-icon";

const PART = 100;

export function openFileMany(anchor?: Element): void {
  openSheet("File sessions", <FileMany />, anchor);
}

function FileMany() {
  const typed = useSignal("");
  const [limit, setLimit] = useState(PART);
  const [found, setFound] = useState<RowPage & { ids: string[] }>();
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  useEffect(() => {
    request<typeof found>({ do: "unfiled", query: typed.value, limit }).then(setFound, toastFailure);
  }, [typed.value, limit]);
  const { rows = [], ids = [] } = found ?? {};
  const choose = (some: string[], on: boolean) => {
    const changed = new Set(chosen);
    for (const id of some) on ? changed.add(id) : changed.delete(id);
    setChosen(changed);
  };
  const hasAll = ids.length > 0 && ids.every((id) => chosen.has(id));
  const pickTopic = () =>
    openSheet("Move to a topic", <TopicPicker command={{ do: "move", sessions: [...chosen] }} current={null} />);
  return (
    <>
      <Field label="Find by name, prompt or repository" text={typed} />
      <div class="cp-choices">
        {rows.map((row) => (
          <label key={row.id} class="cp-choice">
            <input
              type="checkbox"
              checked={chosen.has(row.id)}
              onChange={() => choose([row.id], !chosen.has(row.id))}
            />
            <span dir="auto">{row.title}</span>
            <RepoIcon repo={layout.repos.value[row.repo]} />
          </label>
        ))}
        {ids.length > rows.length && <ShowMore onClick={() => setLimit(limit + PART)} />}
        {found && !ids.length && <p class="cp-empty">No session without a topic{typed.value && " has that"}.</p>}
      </div>
      <div class="cp-buttons">
        <Button disabled={!ids.length} onClick={() => choose(ids, !hasAll)}>
          {hasAll ? "Choose none" : `Choose all ${ids.length}`}
        </Button>
        <Button primary disabled={!chosen.size} onClick={pickTopic}>
          File {chosen.size || ""}
        </Button>
      </div>
    </>
  );
}
