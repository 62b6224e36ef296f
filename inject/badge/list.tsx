import { Bot, Cog, Eye, SquareTerminal, Workflow } from "lucide-preact";
import { outage, shownState } from "../core/board";
import { span } from "../core/clock";
import type { Member, Phase } from "../core/recap";
import { recap } from "../core/shown";

const ICONS = { agent: Bot, workflow: Workflow, command: SquareTerminal, monitor: Eye, job: Cog };

export function CrewList() {
  const { members = [], unlisted = 0, doubt = "" } = recap.value?.crew ?? {};
  const cause = outage.value || doubt;
  return (
    <div class="cp-crew">
      {cause && <p class="cp-health">{cause}</p>}
      <ul>
        {members.map((member) => (
          <Entry key={member.id} member={member} />
        ))}
      </ul>
      {unlisted > 0 && <p class="cp-empty">And {unlisted} more.</p>}
      {!members.length && !cause && <p class="cp-empty">This session has started no agents.</p>}
    </div>
  );
}

function Entry({ member }: { member: Member }) {
  const Icon = ICONS[member.kind];
  const isOver = member.state !== "working" && member.state !== "needs_you";
  return (
    <li data-tone={shownState(member.state)} data-cockpit-job={member.kind}>
      <Icon aria-label={member.kind} />
      <span dir="auto">{member.label}</span>
      <time>{member.began > 0 && (member.ended > 0 || !isOver) && span(member.began, member.ended)}</time>
      <small>{[member.status, member.model, member.log].filter(Boolean).join(" · ")}</small>
      {member.phases.length > 0 && (
        <div class="cp-phases">
          <PhaseBar phases={member.phases} />
          <ol>
            {member.phases.map(({ title, status, done, total }) => (
              <li key={title} data-phase={status}>
                <span dir="auto">{title}</span>
                <small>{total ? `${done}/${total} · ${status}` : status}</small>
              </li>
            ))}
          </ol>
        </div>
      )}
    </li>
  );
}

export function PhaseBar({ phases }: { phases: Phase[] }) {
  return (
    <span class="cp-phase-bar" aria-hidden="true">
      {phases.map(({ title, status }) => (
        <i key={title} data-phase={status} />
      ))}
    </span>
  );
}
