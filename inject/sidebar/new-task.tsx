import { signal, useSignal } from "@preact/signals";
import { request } from "../core/connection";
import { Field, TextBox } from "../ui/field";
import { likelyFolder, ProjectSelect } from "../ui/project-select";
import { SheetForm } from "../ui/sheet-form";
import { toast } from "../ui/toast";
import { settle } from "./hold";

// Outside the sheet, so that a tap beside it loses nothing.
const title = signal("");
const brief = signal("");

export function NewTask() {
  const repo = useSignal(likelyFolder());
  const start = async () => {
    const command = { do: "dispatch", title: title.value, brief: brief.value, repo: repo.value };
    const { branch } = await request<{ branch: string }>(command);
    title.value = brief.value = "";
    settle();
    toast(`Started on the branch ${branch}`);
  };
  return (
    <SheetForm verb="Start" ready={Boolean(title.value.trim() && brief.value.trim())} submit={start}>
      <p class="cp-sheet-note">A new session, in a worktree of its own.</p>
      <ProjectSelect label="Repository" folder={repo} />
      <Field label="Title" text={title} />
      <TextBox label="Goal, context, constraints, definition of done" text={brief} />
    </SheetForm>
  );
}
