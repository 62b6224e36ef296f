import { useSignal } from "@preact/signals";
import { Archive, ArchiveRestore, BellOff, Copy, GitFork, Pencil, Tag, Trash2 } from "lucide-preact";
import type { Row } from "../core/protocol";
import { openSession } from "../host/navigation";
import { Field } from "../ui/field";
import { Choice, closeSheet, openSheet, useAttempt } from "../ui/sheet";
import { SheetForm } from "../ui/sheet-form";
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
  return (
    <SheetForm verb="Save" ready={Boolean(name.value.trim())} submit={() => act(row, "rename", { name: name.value })}>
      <Field label="Name" text={name} focus />
    </SheetForm>
  );
}

function Delete({ row }: { row: Row }) {
  return (
    <SheetForm verb="Delete for good" danger submit={() => act(row, "delete")}>
      <p class="cp-sheet-note">The transcript of “{row.title}” is removed from the disk. This cannot be undone.</p>
    </SheetForm>
  );
}
