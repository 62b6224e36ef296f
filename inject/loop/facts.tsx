// A loop's part of the sidecar.
import { clockTime } from "../core/clock";
import type { Loop, Run } from "../core/recap";
import { closeDockSheet } from "../dock/view";
import { revealMessageAt } from "../host/messages";
import { Section } from "../sidecar/sections";
import { Fold } from "../ui/fold";
import { closeSheet, openSheet } from "../ui/sheet";
import { LoopForm, MODES } from "./form";

export function LoopFacts({ loop }: { loop: Loop }) {
  const settings = [loop.schedule, MODES[loop.mode], loop.model, `${loop.limit} min a run at most`];
  return (
    <>
      <Section name={`↻ ${loop.name}`} note={loop.state}>
        <p dir="auto">{loop.goal}</p>
        <p class="cp-note">{settings.filter(Boolean).join(" · ")}</p>
        <button
          type="button"
          class="cp-link"
          onClick={(event) => openSheet("Edit the loop", <LoopForm loop={loop} />, event.currentTarget)}
        >
          Edit settings
        </button>
      </Section>
      <Section name="Spend" note={`${loop.today} today`}>
        <Week loop={loop} />
      </Section>
      {loop.runs.length > 0 && (
        <Fold name="Runs" count={loop.runs.at(-1)?.number ?? 0} open={loop.runs.length <= 5}>
          <Runs runs={loop.runs} />
        </Fold>
      )}
    </>
  );
}

function Week({ loop }: { loop: Loop }) {
  const most = Math.max(...loop.week.map(([, spend]) => spend)) || 1;
  return (
    <ol class="cp-week">
      {loop.week.map(([day, spend]) => {
        const name = new Date(`${day}T12:00`).toLocaleDateString(undefined, { weekday: "short" });
        return (
          <li key={day} style={{ "--cp-share": spend / most }} aria-label={`${name}: $${spend.toFixed(2)}`}>
            <small>{spend > 0 && spend.toFixed(2)}</small>
            <i />
            <small>{name}</small>
          </li>
        );
      })}
    </ol>
  );
}

export function Runs({ runs }: { runs: Run[] }) {
  const reveal = (run: Run) => {
    closeSheet();
    closeDockSheet();
    revealMessageAt(run.at);
  };
  return (
    <ol class="cp-runs">
      {[...runs].reverse().map((run) => (
        <li key={run.number} data-outcome={run.outcome}>
          <button type="button" onClick={() => reveal(run)}>
            <span>{run.summary}</span>
            <small>{clockTime(run.at)}</small>
          </button>
        </li>
      ))}
    </ol>
  );
}
