// Where the open session has got to. It draws the server's recap and adds nothing.

import { layout, outage, shownState } from "../core/board";
import type { Recap } from "../core/recap";
import { recap } from "../core/shown";
import { openHostId } from "../host/navigation";
import { LoopFacts } from "../loop/facts";
import { Outbox } from "../outbox/strip";
import { Ending } from "./ending";
import { Asked, LooseEnds, Made, Related, Report, Section, Steps } from "./sections";

export function Sidecar() {
  const shown = recap.value;
  const isAnswered = layout.shown.value?.hostId === openHostId.value;
  return (
    <section data-cockpit="sidecar" aria-label="Session recap">
      <header class="cp-dock-head">
        <h2 dir="auto" title={shown?.title}>
          {shown?.title} <small>{shown?.topic}</small>
        </h2>
      </header>
      {shown ? (
        <Body key={shown.id} shown={shown} />
      ) : (
        <p class="cp-empty">
          {outage.value ||
            (openHostId.value ? isAnswered && "This session has no records yet." : "No session is open.")}
        </p>
      )}
    </section>
  );
}

function Body({ shown }: { shown: Recap }) {
  const state = shownState(shown.state);
  return (
    <>
      <div class="cp-sidecar-body">
        <div class="cp-now" data-tone={state}>
          <p dir="auto">{outage.value || shown.doing}</p>
          <p dir="auto">
            <span class="cp-spoken">{layout.labels.value[state]}: </span>
            {outage.value ? "What follows may be out of date." : shown.stands}
          </p>
        </div>
        {!shown.loop?.has_the_session && <Track {...shown} />}
        <Related shown={shown} />
        <Report shown={shown} />
        {shown.messages.length > 0 && (
          <Section name="Outbox">
            <Outbox />
          </Section>
        )}
        {shown.loop && <LoopFacts loop={shown.loop} />}
        <LooseEnds shown={shown} />
        <Steps shown={shown} />
        <Asked prompts={shown.prompts} />
        <Made shown={shown} />
      </div>
      <Ending shown={shown} />
    </>
  );
}

function Track({ stage, stages }: Recap) {
  const reached = stages.indexOf(stage ?? "");
  return (
    <ol class="cp-track" aria-label="Stage">
      {stages.map((name, place) => (
        <li
          key={name}
          data-reached={place <= reached || undefined}
          aria-current={place === reached ? "step" : undefined}
        >
          {name}
        </li>
      ))}
    </ol>
  );
}
