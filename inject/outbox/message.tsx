// A message in the outbox, wherever it is shown.
import { useSignal } from "@preact/signals";
import { request } from "../core/connection";
import type { Waiting } from "../core/recap";
import { Button } from "../ui/button";
import { Clamp } from "../ui/clamp";
import { TextBox } from "../ui/field";
import { useAttempt } from "../ui/sheet";

export function HeldMessage({ session, message }: { session: string; message: Waiting }) {
  const { id, state, attachments } = message;
  const isEditing = useSignal(false);
  const typed = useSignal("");
  const { attempt, failure, busy } = useAttempt();
  const change = (change: string, text?: string) => () =>
    attempt(async () => {
      await request({ do: "message", id, session, change, text });
      isEditing.value = false;
    });
  const edit = () => {
    typed.value = message.text;
    isEditing.value = true;
  };
  return (
    <fieldset class="cp-message" data-cockpit-message={state} disabled={busy}>
      {isEditing.value ? (
        <TextBox label="Message" text={typed} focus />
      ) : (
        <Clamp>
          <blockquote dir="auto">{message.text}</blockquote>
        </Clamp>
      )}
      <p class="cp-note">
        {message.why}
        {attachments > 0 && ` · ${attachments} attached`}
      </p>
      {isEditing.value ? (
        <div class="cp-actions">
          <Button primary onClick={change("edit", typed.value)}>
            Save
          </Button>
          <Button onClick={() => (isEditing.value = false)}>Back</Button>
        </div>
      ) : (
        state !== "sending" && (
          <div class="cp-actions">
            {state !== "held" && <Button onClick={change("send_again")}>Send it</Button>}
            <Button onClick={edit}>Edit</Button>
            <Button onClick={change("cancel")}>{state === "held" ? "Cancel" : "Discard"}</Button>
            {message.can_hurry && <Button onClick={change("hurry")}>Send now</Button>}
          </div>
        )
      )}
      {failure}
    </fieldset>
  );
}
