import { Circle, CircleCheck, CircleDot, Flag } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { shownState } from "../core/board";
import { ago } from "../core/clock";
import { request } from "../core/connection";
import type { Products, Recap } from "../core/recap";
import { dismiss } from "../sidebar/actions";
import { Fold } from "../ui/fold";
import { toastFailure } from "../ui/toast";
import { visit } from "../ui/visit";

const FEW = 3;

export function Section({ name, note, children }: { name: string; note?: string; children?: ComponentChildren }) {
  return (
    <section class="cp-section" aria-label={name}>
      <h3>
        {name} <span>{note}</span>
      </h3>
      {children}
    </section>
  );
}

export function Related({ shown: { related } }: { shown: Recap }) {
  if (!related.length) return null;
  return (
    <ul class="cp-related">
      {related.map(({ role, session, host_id, title, state }) => (
        <li key={session}>
          <button type="button" data-tone={shownState(state)} onClick={() => visit(session, host_id)}>
            {role}: {title}
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Report({ shown: { report } }: { shown: Recap }) {
  if (!report) return null;
  return (
    <Section name="Its report" note={ago(report.at)}>
      <p dir="auto">{report.doing}</p>
      <p class="cp-note" dir="auto">
        {report.stands}
      </p>
      {report.blocked && <p dir="auto">Blocked: {report.blocked}</p>}
    </Section>
  );
}

export function LooseEnds({ shown }: { shown: Recap }) {
  if (!shown.loose_ends.length && !shown.git_problem) return null;
  return (
    <Section name="Loose ends">
      <ul class="cp-loose-ends">
        {shown.loose_ends.map(({ key, text }) => (
          <li key={key}>
            <Flag />
            <span dir="auto">{text}</span>
            <button type="button" class="cp-link" onClick={() => dismiss(shown.id, [key]).catch(toastFailure)}>
              Dismiss
            </button>
            <button
              type="button"
              class="cp-link"
              onClick={() => request({ do: "skill", session: shown.id, looseEnd: key }).catch(toastFailure)}
            >
              Spin off
            </button>
          </li>
        ))}
      </ul>
      {shown.git_problem && <p class="cp-health">{shown.git_problem}</p>}
    </Section>
  );
}

export function Steps({ shown: { steps, progress } }: { shown: Recap }) {
  if (!steps.length) return null;
  return (
    <Section name="Steps" note={`${progress.done}/${progress.total} done`}>
      <ul class="cp-steps">
        {steps.map(({ text, status }) => {
          const Icon = status === "completed" ? CircleCheck : status === "in_progress" ? CircleDot : Circle;
          return (
            <li key={text} data-status={status}>
              <Icon aria-label={status.replace("_", " ")} />
              <span dir="auto">{text}</span>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

export function Asked({ prompts }: { prompts: string[] }) {
  if (!prompts.length) return null;
  return (
    <Section name="You asked">
      <ul class="cp-asked">
        {prompts.slice(-FEW).map((prompt) => (
          <li key={prompt} dir="auto" title={prompt}>
            {prompt}
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Made({ shown }: { shown: Recap }) {
  return (
    <>
      <Listed name="Pages" products={shown.pages} />
      <Listed name="Pull requests" products={shown.prs} />
      <Listed name="Commits" products={shown.commits} />
      <Listed name="Files" products={shown.files} />
      {shown.spend && !shown.loop?.has_the_session && <Section name="Spend" note={shown.spend} />}
    </>
  );
}

function Listed({ name, products: { total, latest } }: { name: string; products: Products }) {
  if (!total) return null;
  return (
    <Fold name={name} count={total} open={total <= FEW}>
      <ul class="cp-products">
        {latest.map(({ text, note, url }) => (
          <li key={text}>
            {url ? (
              <a href={url} target="_blank" rel="noreferrer" title={url}>
                {text}
              </a>
            ) : (
              <span dir="auto">{text}</span>
            )}
            <small>{note}</small>
          </li>
        ))}
        {total > latest.length && <li>and {total - latest.length} more</li>}
      </ul>
    </Fold>
  );
}
