import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Button } from "./button";
import { toastFailure } from "./toast";

/** Disabled while its work runs. A failure is a notice. */
export function WorkButton({ work, children }: { work(): Promise<unknown>; children: ComponentChildren }) {
  const busy = useSignal(false);
  const press = async () => {
    busy.value = true;
    await work().catch(toastFailure);
    busy.value = false;
  };
  return (
    <Button disabled={busy.value} onClick={press}>
      {children}
    </Button>
  );
}
