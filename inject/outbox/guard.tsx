// In CloudCLI the next message kills the running agents. Such a message goes to the outbox first, and then asks.
// So does one for a loop, which runs with the loop's own settings.

import { Clock, OctagonX } from "lucide-preact";
import { outage } from "../core/board";
import { request } from "../core/connection";
import { recap } from "../core/shown";
import { catchUpChat, type Outgoing, onSend } from "../host/chat";
import { openHostId } from "../host/navigation";
import { find } from "../host/selectors";
import { Choice, closeSheet, openSheet, useAttempt } from "../ui/sheet";
import { presetModes, withOwnReach } from "./pinned";

interface Held {
  id: string;
  session: string;
  message: Outgoing;
  sendDirectly(): boolean;
}

export function guardSends(signal: AbortSignal): void {
  presetModes(signal);
  onSend((written, send) => {
    const message = withOwnReach(written);
    const shown = outage.peek() || message.sessionId !== openHostId.peek() ? null : recap.peek();
    const isLoop = shown?.loop?.has_the_session;
    if (!shown || message.type !== "chat.send" || !(isLoop || shown.crew.at_risk)) return void send(message);
    const held = { id: `composer:${Date.now()}:${Math.random()}`, session: shown.id, message };
    hold({ ...held, sendDirectly: () => send(message) }, isLoop ? "" : shown.crew.at_risk);
  }, signal);
}

async function hold(held: Held, atRisk: string) {
  const { id, session, message } = held;
  try {
    await request({ do: "hold", id, session, text: message.content, options: message.options ?? {} });
  } catch (error) {
    // If the outbox did get it, it sees the message arrive and does not send it again.
    if (!held.sendDirectly()) openSheet("Not sent", <Unsent text={message.content} cause={(error as Error).message} />);
    return;
  }
  catchUpChat(); // the host believes that a turn has begun
  if (atRisk) openSheet(`${atRisk} still running`, <Options held={held} />, find("composerForm") ?? undefined);
}

function Options({ held }: { held: Held }) {
  const { attempt, failure } = useAttempt();
  const hurry = async () => {
    await request({ do: "message", id: held.id, session: held.session, change: "hurry" });
    closeSheet();
  };
  return (
    <>
      <p class="cp-sheet-note">In CloudCLI a new message stops them.</p>
      <Choice icon={Clock} chosen onClick={closeSheet}>
        Send when they finish
      </Choice>
      <Choice icon={OctagonX} danger onClick={() => attempt(hurry)}>
        Send now and stop them
      </Choice>
      {failure}
    </>
  );
}

function Unsent({ text, cause }: { text: string; cause: string }) {
  return (
    <div class="cp-outbox">
      <p class="cp-error">{cause}</p>
      <textarea class="cp-field" rows={6} readOnly aria-label="Your message" value={text} />
    </div>
  );
}
