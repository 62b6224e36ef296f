import { BellOff, Check } from "lucide-preact";
import { useState } from "preact/hooks";
import { age, clockTime } from "../core/clock";
import { request } from "../core/connection";
import { Section } from "../sidecar/sections";
import { IconButton, ShowMore } from "../ui/button";
import { likelyFolder } from "../ui/project-select";
import { toast, toastFailure } from "../ui/toast";
import { WorkButton } from "../ui/work-button";
import { goToBriefed, hold, Link, Panel, type Sourced, usePanel } from "./frame";

const PART = 8;
const TONES = { critical: "loose_ends", warning: "ready", unknown: "unknown", fine: "ready" };

interface Alert {
  source: string;
  id: string;
  title: string;
  area: string;
  priority: string;
  rank: number;
  status: "triggered" | "acknowledged" | "silenced";
  since: number;
  url: string;
  action: "acknowledge" | "silence";
}

interface Answer extends Sourced {
  holders: { who: string; policy: string; until: number | null }[];
  areas: { name: string; health: keyof typeof TONES; alerts: number }[];
  moreAreas: number;
  alerts: Alert[];
  counts: Record<string, number>;
}

const start = (work: string, details = {}) => goToBriefed({ do: work, folder: likelyFolder(), ...details });

export function OnCall() {
  const [limit, setLimit] = useState(PART);
  const { answer, subject, cause, isSure } = usePanel<Answer>({ do: "oncall", limit });
  const { holders = [], areas = [], moreAreas = 0, alerts: live = [], counts = {}, sources = [] } = answer ?? {};
  const alerts = hold.useHeld(live, live.length > 0 && subject);
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const note = Object.entries(counts).map(([status, count]) => `${count} ${status}`);
  return (
    <Panel name="On call" answer={answer} cause={cause}>
      {holders.map(({ who, policy, until }) => (
        <p key={who + policy}>
          <b>{who}</b> holds the pager{" "}
          <small>{[policy, until && `until ${clockTime(until)}`].filter(Boolean).join(", ")}</small>
        </p>
      ))}
      <ul class="cp-areas" aria-label="Health by area">
        {areas.map(({ name, health, alerts }) => (
          <li key={name} data-tone={isSure ? TONES[health] : "unknown"}>
            {name} <small>{alerts ? `${alerts}, ${health}` : health}</small>
          </li>
        ))}
        {moreAreas > 0 && <li>and {moreAreas} more</li>}
      </ul>
      {alerts.length > 0 && (
        <Section name="Alerts" note={note.join(", ")}>
          <ul class="cp-entries">
            {alerts.map((old) => {
              const now = live.find(({ id, source }) => id === old.id && source === old.source);
              return <Entry key={old.source + old.id} alert={now ?? old} gone={!now} />;
            })}
          </ul>
          {total > alerts.length && <ShowMore onClick={() => setLimit(limit + 50)} />}
        </Section>
      )}
      {!alerts.length && isSure && <p class="cp-empty">Nothing is firing.</p>}
      {sources.length > 0 && (
        <div class="cp-actions cp-section">
          <WorkButton work={() => start("sweep")}>Health sweep</WorkButton>
          <WorkButton work={() => start("handoff")}>Shift handoff</WorkButton>
        </div>
      )}
    </Panel>
  );
}

function Entry({ alert, gone }: { alert: Alert; gone: boolean }) {
  const { source, id, action, status } = alert;
  const [icon, label, done] =
    action === "silence" ? [BellOff, "Silence for an hour", "Silenced"] : [Check, "Acknowledge", "Acknowledged"];
  const settle = () => request({ do: "settle_alert", source, alert: id }).then(() => toast(done), toastFailure);
  const facts = [alert.priority, alert.area, age(alert.since), status !== "triggered" && status];
  return (
    <li data-tone={status === "triggered" && alert.rank <= 1 ? "loose_ends" : "ready"} inert={gone}>
      <div class="cp-entry">
        <Link url={alert.url}>{alert.title}</Link>
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </div>
      {status === "triggered" && <IconButton icon={icon} label={label} onClick={settle} />}
      <WorkButton work={() => start("investigate", { source, alert: id })}>Investigate</WorkButton>
    </li>
  );
}
