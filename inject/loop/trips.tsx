// The round trip between a session and a loop. Each gesture takes a second tap.
import { useSignal } from "@preact/signals";
import { request } from "../core/connection";
import type { Loop } from "../core/recap";
import { openSheet } from "../ui/sheet";
import { SheetForm } from "../ui/sheet-form";
import { driveLoop } from "./actions";

export function confirmToLoop(session: string, anchor: Element): void {
  const form = (
    <SheetForm verb="Draft it" submit={() => request({ do: "skill", session })}>
      <p class="cp-sheet-note">The session drafts a goal and a schedule, and you approve them in the inbox.</p>
    </SheetForm>
  );
  openSheet("Make it a loop?", form, anchor);
}

export function confirmTakeover(loop: Loop, anchor: Element): void {
  const form = (
    <SheetForm verb="Take over" submit={() => driveLoop(loop.id, "takeover")}>
      <p class="cp-sheet-note">The schedule stops and the session is yours. You can hand it back at any time.</p>
    </SheetForm>
  );
  openSheet(`Take over from ${loop.name}?`, form, anchor);
}

export function confirmHandBack(loop: Loop, anchor?: Element): void {
  openSheet(`Hand back to ${loop.name}?`, <HandBack loop={loop} />, anchor);
}

function HandBack({ loop }: { loop: Loop }) {
  const accept = useSignal(false);
  const choice = (suggested: boolean, goal: string, schedule: string) => (
    <label class="cp-choice cp-wraps">
      <input type="radio" checked={accept.value === suggested} onChange={() => (accept.value = suggested)} />
      <span dir="auto">
        {suggested ? "Suggested" : "As saved"}: {goal} <small>{schedule}</small>
      </span>
    </label>
  );
  return (
    <SheetForm verb="Hand back" submit={() => driveLoop(loop.id, "handback", accept.value)}>
      {choice(false, loop.goal, loop.schedule)}
      {(loop.suggested_goal || loop.suggested_schedule) &&
        choice(true, loop.suggested_goal || loop.goal, loop.suggested_schedule || loop.schedule)}
      {!loop.is_on && <p class="cp-sheet-note">It was paused, and stays so.</p>}
    </SheetForm>
  );
}
