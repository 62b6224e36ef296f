// The two ways to end a session.
import { request } from "../core/connection";
import type { Recap } from "../core/recap";
import { act, archive } from "../sidebar/actions";
import { Button } from "../ui/button";
import { closeSheet, openSheet, useAttempt } from "../ui/sheet";

export function Ending({ shown }: { shown: Recap }) {
  const { attempt, failure, busy } = useAttempt();
  const wrapUp = () => attempt(() => request({ do: "wrap_up", session: shown.id, undo: shown.wrapping_up }));
  const end = (button: Element) =>
    shown.left_open.length
      ? openSheet("Archive with these left open?", <LeftOpen shown={shown} />, button)
      : attempt(() => archive(shown.id));
  return (
    <footer class="cp-ending">
      {failure}
      {shown.wrapping_up && <p class="cp-note">Wrapping up. It is archived once no loose end is left.</p>}
      {shown.archived ? (
        <Button disabled={busy} onClick={() => attempt(() => act(shown, "restore"))}>
          Restore
        </Button>
      ) : (
        <>
          <Button disabled={busy} onClick={wrapUp}>
            {shown.wrapping_up ? "Keep it open" : "Wrap up"}
          </Button>
          <Button disabled={busy} onClick={(event) => end(event.currentTarget)}>
            Archive
          </Button>
        </>
      )}
    </footer>
  );
}

function LeftOpen({ shown }: { shown: Recap }) {
  const { attempt, failure, busy } = useAttempt();
  return (
    <>
      <ul class="cp-left-open">
        {shown.left_open.map((text) => (
          <li key={text} dir="auto">
            {text}
          </li>
        ))}
      </ul>
      {failure}
      <div class="cp-buttons">
        <Button onClick={closeSheet}>Cancel</Button>
        <Button primary disabled={busy} onClick={() => attempt(() => archive(shown.id))}>
          Archive
        </Button>
      </div>
    </>
  );
}
