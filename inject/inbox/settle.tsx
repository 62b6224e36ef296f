// The buttons of a card. The server says which it has.

import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { request } from "../core/connection";
import type { Item } from "../core/protocol";
import { driveLoop } from "../loop/actions";
import { dismiss } from "../sidebar/actions";
import { Button } from "../ui/button";
import { TextBox } from "../ui/field";
import { Questions } from "./questions";

/** Do `work`, then show `done` on the card, or the failure. */
export type Settle = (done: string, work: () => Promise<unknown>) => void;

export interface AnswerProps {
  item: Item;
  /** What the person is writing to the agent. */
  draft: Signal<string>;
  settle: Settle;
  tools: VNode | "";
}

export function Answers(props: AnswerProps) {
  const { item, draft, settle, tools } = props;
  const isWriting = useSignal(false);
  if (item.view.questions) return <Questions {...props} questions={item.view.questions} />;
  const feedback = draft.value.trim();
  const answer = (allow: boolean) => () =>
    request({ do: "answer", session: item.session, request: item.key, allow, feedback: allow ? "" : feedback });
  const decide = (approve: boolean) => () => request({ do: "release", key: item.key, approve });
  const drive = (done: string, action: string) => () => settle(done, () => driveLoop(item.key, action));
  const retry = () => settle("Retrying", () => request({ do: "retry", session: item.session, key: item.key }));
  const sendBack = () => {
    if (feedback) settle("Sent back", answer(false));
    else isWriting.value = true;
  };
  const buttons: Record<string, [label: string, press: () => void]> = {
    allow: ["Allow", () => settle("Allowed", answer(true))],
    deny: ["Deny", () => settle("Denied", answer(false))],
    approve: ["Approve", () => settle("Approved", answer(true))],
    send_back: ["Send back", sendBack],
    retry: ["Retry", retry],
    allow_retry: ["Allow and retry", retry],
    release: ["Approve", () => settle("Approved", decide(true))],
    reject: ["Reject", () => settle("Rejected", decide(false))],
    run_again: ["Run again", drive("Queued", "run_again")],
    raise_budget: ["Raise budget", drive("Raised", "raise_budget")],
    pause: ["Pause", drive("Paused", "pause")],
    approve_loop: ["Approve", drive("Approved", "approve")],
    reject_loop: ["Reject", drive("Rejected", "reject")],
    keep_session: ["Keep the session", drive("Kept", "takeover")],
    dismiss: ["Dismiss", () => settle("Dismissed", () => dismiss(item.session, [item.key]))],
  };
  return (
    <>
      {(isWriting.value || draft.value) && (
        <TextBox
          label={item.kind === "plan" ? "What should change?" : "Why not?"}
          text={draft}
          focus={isWriting.value}
        />
      )}
      <div class="cp-actions">
        {item.actions.map((action, place) => (
          <Button
            key={action}
            primary={place === (feedback ? 1 : 0) && action !== "dismiss"}
            onClick={buttons[action]?.[1]}
          >
            {buttons[action]?.[0]}
          </Button>
        ))}
        {tools}
      </div>
    </>
  );
}
