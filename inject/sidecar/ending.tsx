// The ways to end a session, or to pass it on.
import { Repeat } from "lucide-preact";
import { request } from "../core/connection";
import type { Recap } from "../core/recap";
import { confirmHandBack, confirmTakeover, confirmToLoop } from "../loop/trips";
import { act, archive } from "../sidebar/actions";
import { Button, IconButton } from "../ui/button";
import { Choice, openSheet, useAttempt } from "../ui/sheet";
import { SheetForm } from "../ui/sheet-form";

export function Ending({ shown }: { shown: Recap }) {
  const { attempt, failure, busy } = useAttempt();
  const { id, loop, wrapping_up, left_open } = shown;
  const canHandBack = loop?.custody === "person";
  const ending = (verb: string, title: string, open: string[], submit: () => Promise<unknown>) => (
    <Button
      disabled={busy}
      onClick={({ currentTarget }) =>
        open.length || canHandBack
          ? openSheet(title, <Confirm shown={shown} verb={verb} open={open} submit={submit} />, currentTarget)
          : attempt(submit)
      }
    >
      {verb}
    </Button>
  );
  const wrapUp = () => request({ do: "wrap_up", session: id, undo: wrapping_up });
  if (shown.archived) {
    return (
      <footer class="cp-ending">
        {failure}
        <Button disabled={busy} onClick={() => attempt(() => act(shown, "restore"))}>
          Restore
        </Button>
      </footer>
    );
  }
  return (
    <footer class="cp-ending">
      {failure}
      {wrapping_up && <p class="cp-note">Wrapping up. It is archived once no loose end is left.</p>}
      {canHandBack && <Button onClick={(event) => confirmHandBack(loop, event.currentTarget)}>Hand back</Button>}
      {loop?.has_the_session ? (
        <Button onClick={(event) => confirmTakeover(loop, event.currentTarget)}>Take over</Button>
      ) : wrapping_up ? (
        <Button onClick={() => attempt(wrapUp)}>Keep it open</Button>
      ) : (
        ending("Wrap up", "Wrap it up?", [], wrapUp)
      )}
      {ending("Archive", left_open.length ? "Archive with these left open?" : "Archive it?", left_open, () =>
        archive(id),
      )}
      {!loop && (
        <IconButton icon={Repeat} label="Make it a loop" onClick={(event) => confirmToLoop(id, event.currentTarget)} />
      )}
    </footer>
  );
}

interface ConfirmProps {
  shown: Recap;
  verb: string;
  open: string[];
  submit(): Promise<unknown>;
}

function Confirm({ shown: { loop }, verb, open, submit }: ConfirmProps) {
  return (
    <SheetForm verb={verb} submit={submit}>
      <ul class="cp-left-open">
        {open.map((text) => (
          <li key={text} dir="auto">
            {text}
          </li>
        ))}
      </ul>
      {loop?.custody === "person" && (
        <Choice icon={Repeat} onClick={() => confirmHandBack(loop)}>
          Hand back to its loop instead
        </Choice>
      )}
    </SheetForm>
  );
}
