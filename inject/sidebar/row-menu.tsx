import { useSignal } from "@preact/signals";
import { Archive, ArchiveRestore, BellOff, Copy, GitFork, Pencil, Tag, Trash2 } from "lucide-preact";
import type { Row } from "../core/protocol";
import { openSession } from "../host/navigation";
import { Button } from "../ui/button";
import { Field, submitting } from "../ui/field";
import { Choice, closeSheet, openSheet, useAttempt } from "../ui/sheet";
import { toast } from "../ui/toast";
import { act, archive, dismiss } from "./actions";
import { TopicPicker } from "./move";

export function openRowMenu(row: Row, button: Element): void {
  openSheet(row.title, <RowMenu row={row} />, button);
}

function RowMenu({ row }: { row: Row }) {
  const { attempt, failure } = useAttempt();
  const copyId = async () => {
    // There is no clipboard on plain HTTP.
    await navigator.clipboard?.writeText(row.id);
    closeSheet();
    toast(navigator.clipboard ? "Session id copied" : row.id);
  };
  return (
    <>
      {row.why && <p class="cp-sheet-note">{row.why}</p>}
      {row.dismissible.length > 0 && (
        <Choice icon={BellOff} onClick={() => attempt(() => dismiss(row.id, row.dismissible))}>
          Dismiss
        </Choice>
      )}
      <Choice icon={Pencil} onClick={() => openSheet("Rename", <Rename row={row} />)}>
        Rename
      </Choice>
      <Choice
        icon={Tag}
        onClick={() =>
          openSheet(
            "Move to a topic",
            <TopicPicker command={{ do: "move", sessions: [row.id] }} current={row.topic} none="No topic" />,
          )
        }
      >
        Move to a topic
      </Choice>
      <Choice icon={GitFork} onClick={() => attempt(() => act<string>(row, "fork").then(openSession))}>
        Fork
      </Choice>
      <Choice icon={Copy} onClick={() => attempt(copyId)}>
        Copy session id
      </Choice>
      {row.shelf === "archived" ? (
        <Choice icon={ArchiveRestore} onClick={() => attempt(() => act(row, "restore"))}>
          Restore
        </Choice>
      ) : (
        <Choice icon={Archive} onClick={() => attempt(() => archive(row.id))}>
          Archive
        </Choice>
      )}
      <Choice icon={Trash2} danger onClick={() => openSheet("Delete this session?", <Delete row={row} />)}>
        Delete
      </Choice>
      {failure}
    </>
  );
}

function Rename({ row }: { row: Row }) {
  const name = useSignal(row.title);
  const { attempt, failure, busy } = useAttempt();
  return (
    <form onSubmit={submitting(() => attempt(() => act(row, "rename", { name: name.value })))}>
      <Field label="Name" text={name} focus />
      {failure}
      <div class="cp-buttons">
        <Button onClick={closeSheet}>Cancel</Button>
        <Button primary disabled={busy || !name.value.trim()}>
          Save
        </Button>
      </div>
    </form>
  );
}

function Delete({ row }: { row: Row }) {
  const { attempt, failure, busy } = useAttempt();
  return (
    <>
      <p class="cp-sheet-note">The transcript of “{row.title}” is removed from the disk. This cannot be undone.</p>
      {failure}
      <div class="cp-buttons">
        <Button onClick={closeSheet}>Cancel</Button>
        <Button danger disabled={busy} onClick={() => attempt(() => act(row, "delete"))}>
          Delete for good
        </Button>
      </div>
    </>
  );
}
