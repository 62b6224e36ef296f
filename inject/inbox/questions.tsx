import { signal, useSignal } from "@preact/signals";
import { Check } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { request } from "../core/connection";
import type { Question } from "../core/protocol";
import { dismiss } from "../sidebar/actions";
import { Button } from "../ui/button";
import { submitting, TextBox } from "../ui/field";
import type { AnswerProps } from "./settle";

export function Questions({ item, questions, draft, settle, tools }: AnswerProps & { questions: Question[] }) {
  const forms = useMemo(
    () => questions.map((asked, place) => ({ asked, chosen: signal<string[]>([]), typed: place ? signal("") : draft })),
    [],
  );
  const isWriting = useSignal(false);
  const canAnswer = item.actions.includes("answer") || item.actions.includes("reply");
  const answers = () =>
    forms.map(({ asked, chosen, typed }) => [
      asked.question,
      [...chosen.value, typed.value.trim()].filter(Boolean).join(", "),
    ]);
  const isComplete = () => answers().every(([, answer]) => answer);
  const send = () => {
    const command = item.actions.includes("reply")
      ? { do: "reply", key: item.key, text: answers()[0]?.[1] }
      : { do: "answer", request: item.key, allow: true, answers: Object.fromEntries(answers()) };
    if (isComplete()) settle("Answered", () => request({ ...command, session: item.session }));
  };
  const showsBoxes = isWriting.value || draft.value !== "" || !questions[0]?.options.length;
  const isOneTap = forms.length === 1 && !questions[0]?.multiSelect && !showsBoxes;
  return (
    <form onSubmit={submitting(send)}>
      {forms.map(({ asked, chosen, typed }, place) => (
        <fieldset key={asked.question} disabled={!canAnswer}>
          <legend dir="auto">{asked.question}</legend>
          {asked.options.map(({ label, description }) => {
            const isChosen = chosen.value.includes(label);
            const choose = () => {
              const others = asked.multiSelect ? chosen.value.filter((each) => each !== label) : [];
              chosen.value = isChosen && !isOneTap ? others : [...others, label];
              if (isOneTap) send();
            };
            return (
              <button key={label} type="button" class="cp-option" aria-pressed={isChosen} onClick={choose}>
                <span dir="auto">
                  {label} <small>{description}</small>
                </span>
                {isChosen && <Check />}
              </button>
            );
          })}
          {showsBoxes && canAnswer && <TextBox label="Your answer" text={typed} focus={isWriting.value && !place} />}
        </fieldset>
      ))}
      <div class="cp-actions">
        {canAnswer && !isOneTap && (
          <Button primary disabled={!isComplete()}>
            Send
          </Button>
        )}
        {canAnswer && !showsBoxes && <Button onClick={() => (isWriting.value = true)}>Write an answer</Button>}
        {item.actions.includes("dismiss") && (
          <Button onClick={() => settle("Dismissed", () => dismiss(item.session, [item.key]))}>Dismiss</Button>
        )}
        {tools}
      </div>
    </form>
  );
}
