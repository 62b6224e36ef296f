import { Bot } from "lucide-preact";
import { outage } from "../core/board";
import { recap } from "../core/shown";
import { keepBeside } from "../host/mount";
import { mountPart } from "../ui/part";
import { openSheet } from "../ui/sheet";
import { CrewList, PhaseBar } from "./list";

export function mountBadge(signal: AbortSignal): void {
  keepBeside(mountPart("badge-slot", <Badge />, signal), "beforeend", "composerTools", signal);
}

function Badge() {
  const crew = recap.value?.crew;
  if (!crew && !outage.value) return null;
  const running = outage.value ? null : (crew?.running ?? null);
  const isBusy = crew?.members.some((member) => member.state === "working" || member.state === "needs_you");
  const words = running === null ? outage.value || crew?.doubt : `${running} running`;
  return (
    <button
      type="button"
      class="cp-badge"
      data-cockpit="badge"
      data-running={running ?? undefined}
      data-tone={running === null ? "unknown" : isBusy ? "working" : "ready"}
      aria-label={`Agents: ${words}`}
      title={`Agents: ${words}`}
      onClick={(event) => openSheet("Agents", <CrewList />, event.currentTarget)}
    >
      <Bot />
      {running !== 0 && <span class="cp-badge-count">{running ?? "?"}</span>}
      {running !== null && crew && crew.bar.length > 0 && <PhaseBar phases={crew.bar} />}
    </button>
  );
}
