// Ask: a conversation about an item, which the session never sees.
import { type Signal, useSignal } from "@preact/signals";
import { request } from "../core/connection";
import type { Item } from "../core/protocol";
import { Button } from "../ui/button";
import { Field, submitting } from "../ui/field";
import { useAttempt } from "../ui/sheet";

const FIRST_QUESTION = "What is this about, and what should I know before I decide?";
const TAKE_TEXT = ["deny", "send_back", "answer", "reply"];

export function Aside({ item, draft }: { item: Item; draft: Signal<string> }) {
  const earlier = useSignal<[question: string, answer: string][]>([]);
  const typed = useSignal("");
  const { attempt, failure, busy } = useAttempt();
  const question = typed.value.trim() || (earlier.value.length ? "" : FIRST_QUESTION);
  const ask = async () => {
    const answer = await request<string>({ do: "ask", item: item.id, question, earlier: earlier.value });
    earlier.value = [...earlier.value, [question, answer]];
    typed.value = "";
  };
  const use = (answer: string) => {
    draft.value = [draft.value, answer].filter(Boolean).join("\n");
  };
  return (
    <form class="cp-aside" aria-label="Aside" onSubmit={submitting(() => question && attempt(ask))}>
      {earlier.value.map(([asked, answer]) => (
        <div key={asked + answer}>
          <p class="cp-note">{asked}</p>
          <p dir="auto">{answer}</p>
          {item.actions.some((action) => TAKE_TEXT.includes(action)) && (
            <button type="button" class="cp-link" onClick={() => use(answer)}>
              Put in my answer
            </button>
          )}
        </div>
      ))}
      <div class="cp-actions">
        <Field label={earlier.value.length ? "Ask more" : "Ask about this"} text={typed} />
        <Button disabled={busy || !question}>
          {busy ? "Asking…" : question === FIRST_QUESTION ? "Explain" : "Send"}
        </Button>
      </div>
      {failure}
      <p class="cp-note">The session does not see this.</p>
    </form>
  );
}
