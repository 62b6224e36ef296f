import type { ComponentChildren } from "preact";
import { Button } from "./button";
import { submitting } from "./field";
import { closeSheet, useAttempt } from "./sheet";

interface SheetFormProps {
  verb: string;
  ready?: boolean;
  danger?: boolean;
  /** The sheet closes once this has succeeded. */
  submit(): Promise<unknown>;
  children: ComponentChildren;
}

export function SheetForm({ verb, ready = true, danger, submit, children }: SheetFormProps) {
  const { attempt, failure, busy } = useAttempt();
  return (
    <form class="cp-form" onSubmit={submitting(() => attempt(() => submit().then(closeSheet)))}>
      {children}
      {failure}
      <div class="cp-buttons">
        <Button onClick={closeSheet}>Cancel</Button>
        <Button primary={!danger} danger={danger} disabled={busy || !ready}>
          {verb}
        </Button>
      </div>
    </form>
  );
}
