import { layout, outage, rows, shownState } from "../core/board";
import { age } from "../core/clock";
import type { Row } from "../core/protocol";
import { openHostId, sessionHref } from "../host/navigation";
import { STATE_ICONS } from "../ui/state-icons";
import { visit } from "../ui/visit";
import { RepoIcon } from "./repo-icon";
import { openRowMenu } from "./row-menu";

/** Takes an id and not a row, so that redrawing the list does not redraw each row. */
export function LiveRow({ id, withTopic }: { id: string; withTopic?: boolean }) {
  const row = rows.get(id)?.value;
  return row ? <SessionRow row={row} gone={row.gone} withTopic={withTopic} /> : null;
}

function open(row: Row, event: MouseEvent) {
  if (event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  visit(row.id, row.hostId);
}

function Age({ minute }: { minute: number }) {
  return <>{age(minute * 60)}</>;
}

interface RowProps {
  row: Row;
  withTopic?: boolean;
  gone?: boolean;
}

export function SessionRow({ row, withTopic, gone }: RowProps) {
  const state = shownState(row.state);
  const Icon = STATE_ICONS[state];
  const repo = layout.repos.value[row.repo];
  const isOpen = row.hostId !== null && openHostId.value === row.hostId;
  const why = outage.value ? "" : row.why;
  const steps = row.total ? `${row.done} of ${row.total} steps done` : "";
  const facts = [row.loop && "Loop", layout.labels.value[state], why, steps, row.unread && "unread", repo?.name].filter(
    Boolean,
  );
  const secondLine = row.passage || (state !== "loose_ends" && why) || (withTopic && row.topic);
  const partWay = row.done > 0 && row.done < row.total;
  return (
    <li
      class="cp-row"
      data-cockpit-session={row.id}
      data-state={state}
      data-tone={state}
      data-unread={row.unread || undefined}
      data-open={isOpen || undefined}
      inert={gone}
      style={partWay ? { "--cp-progress": row.done / row.total } : undefined}
    >
      <a
        href={sessionHref(row.hostId ?? row.id)}
        aria-current={isOpen ? "page" : undefined}
        aria-label={[row.title, ...facts].join(", ")}
        title={`${row.title}\n${facts.join(" · ")}`}
        onClick={(event) => open(row, event)}
      >
        <RepoIcon repo={repo} />
        <span class="cp-row-text">
          <span class="cp-row-title" dir="auto">
            {row.loop && "↻ "}
            {row.title}
          </span>
          {secondLine && (
            <span class="cp-row-why" dir="auto">
              {secondLine}
            </span>
          )}
        </span>
        <span class="cp-row-mark">{Icon ? <Icon /> : <Age minute={row.minute} />}</span>
      </a>
      <button
        type="button"
        class="cp-icon-button cp-row-more"
        aria-label={`Actions for ${row.title}`}
        onClick={(event) => openRowMenu(row, event.currentTarget)}
      />
      {state === "working" && <span class="cp-glint" />}
    </li>
  );
}
