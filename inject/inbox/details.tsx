import type { Item, Part } from "../core/protocol";
import { Clamp } from "../ui/clamp";

export function Details({ item }: { item: Item }) {
  const { parts, html, questions } = item.view;
  if (questions) return null;
  if (html) {
    return (
      <Clamp>
        {/* The server renders it with HTML, links and images off. */}
        <div class="cp-plan" dangerouslySetInnerHTML={{ __html: html }} />
      </Clamp>
    );
  }
  return (
    <Clamp>
      {parts && item.kind === "missed_prompt" && <p>This prompt timed out:</p>}
      {parts?.map((part) => <Shown key={part.label + part.style} {...part} />) ?? <p dir="auto">{item.text}</p>}
    </Clamp>
  );
}

function Shown({ style, text, label }: Part) {
  if (style === "plain") return <p class="cp-note">{text}</p>;
  return (
    <>
      {label && <p class="cp-note">{label}</p>}
      <pre class="cp-code">{style === "diff" ? runsOf(text) : text}</pre>
    </>
  );
}

/** One node for each run of added, removed or unchanged lines. */
function runsOf(diff: string) {
  return [...diff.matchAll(/([^\n])[^\n]*(?:\n\1[^\n]*)*/g)].map((run) => (
    <span key={run.index} data-sign={run[1]}>
      {run[0]}
    </span>
  ));
}
