import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { request } from "../core/connection";
import type { Loop } from "../core/recap";
import { settle } from "../sidebar/hold";
import { Field, TextBox } from "../ui/field";
import { likelyFolder, ProjectSelect } from "../ui/project-select";
import { SheetForm } from "../ui/sheet-form";

export const MODES: Record<string, string> = {
  default: "Asks first",
  plan: "Plans only",
  acceptEdits: "Edits freely",
  auto: "Auto mode",
  bypassPermissions: "Skips all prompts",
};

function Labelled({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <div>
      <span class="cp-note" aria-hidden="true">
        {name}
      </span>
      {children}
    </div>
  );
}

const line = (name: string, text: Signal<string>) => (
  <Labelled name={name}>
    <Field label={name} text={text} focus={false} />
  </Labelled>
);

/** Creates a loop, or with `loop` edits it. */
export function LoopForm({ loop }: { loop?: Loop }) {
  const name = useSignal(loop?.name ?? "");
  const goal = useSignal(loop?.goal ?? "");
  const instructions = useSignal(loop?.instructions ?? "");
  const schedule = useSignal(loop?.schedule ?? "1h");
  const folder = useSignal(loop?.folder ?? likelyFolder());
  const model = useSignal(loop?.model ?? "");
  const mode = useSignal(loop?.mode ?? "default");
  const budget = useSignal(String(loop?.budget ?? 2));
  const limit = useSignal(`${loop?.limit ?? 60}m`);
  const save = async () => {
    const fields = {
      ...(loop ? { name: loop.id, rename: name.value } : { name: name.value, folder: folder.value }),
      goal: goal.value,
      instructions: instructions.value,
      schedule: schedule.value,
      model: model.value.trim(),
      permissions: mode.value,
      budget: budget.value,
      limit: limit.value,
    };
    await request({ do: loop ? "loop_edit" : "loop_create", fields });
    settle();
  };
  return (
    <SheetForm verb={loop ? "Save" : "Create"} ready={Boolean(name.value.trim() && goal.value.trim())} submit={save}>
      {!loop && <ProjectSelect label="Working directory" folder={folder} />}
      <Field label="Name" text={name} />
      <TextBox label="Goal" text={goal} />
      <TextBox label="Instructions" text={instructions} />
      <div class="cp-pairs">
        {line("Every, or cron", schedule)}
        {line("Dollars a day", budget)}
        {line("Model", model)}
        {line("Longest run", limit)}
      </div>
      <select
        class="cp-field"
        aria-label="Permissions"
        value={mode.value}
        onChange={(event) => (mode.value = event.currentTarget.value)}
      >
        {Object.entries(MODES).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </SheetForm>
  );
}
