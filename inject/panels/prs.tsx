import { useState } from "preact/hooks";
import { reviewPull } from "../dock/view";
import { Section } from "../sidecar/sections";
import { ShowMore } from "../ui/button";
import { hold, Panel, type Sourced, usePanel } from "./frame";
import { AddressButton, MergeButton, type PullRow } from "./pull-buttons";

const PART = 8;

interface Answer extends Sourced {
  groups: { name: string; total: number; rows: PullRow[] }[];
}

export function MyPulls() {
  const [limit, setLimit] = useState(PART);
  const { answer, subject, cause, isSure } = usePanel<Answer>({ do: "prs", limit });
  const live = answer?.groups ?? [];
  const groups = hold.useHeld(live, live.length > 0 && subject);
  const latest = new Map(live.flatMap(({ rows }) => rows.map((row) => [row.url, row])));
  return (
    <Panel name="My PRs" answer={answer} cause={cause}>
      {groups.map(({ name, total, rows }) => (
        <Section key={name} name={name} note={String(total)}>
          <ul class="cp-entries">
            {rows.map((row) => (
              <Entry key={row.url} pull={latest.get(row.url) ?? row} gone={!latest.has(row.url)} />
            ))}
          </ul>
          {total > rows.length && <ShowMore onClick={() => setLimit(limit + 50)} />}
        </Section>
      ))}
      {!groups.length && isSure && <p class="cp-empty">You have no open pull requests.</p>}
    </Panel>
  );
}

function Entry({ pull, gone }: { pull: PullRow; gone: boolean }) {
  return (
    <li data-tone={pull.group === "needs_you" ? "loose_ends" : "ready"} inert={gone}>
      <button type="button" class="cp-entry" onClick={() => reviewPull(pull.url)}>
        <span dir="auto">{pull.title}</span>
        <small>
          {pull.repo.split("/")[1]}#{pull.number} · {pull.why}
        </small>
      </button>
      {pull.group === "needs_you" && <AddressButton pull={pull} />}
      {pull.group === "ready" && <MergeButton pull={pull} />}
    </li>
  );
}
