// One modal at a time: a sheet from the bottom on a phone, a popover by its button on a wide screen.
import { signal, useSignal } from "@preact/signals";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useEscape } from "./escape";

const MARGIN = 8;

interface Sheet {
  title: string;
  content: VNode;
  anchor?: DOMRect;
}

const sheet = signal<Sheet | null>(null);

/** Without an anchor it takes the place of the sheet that is open. */
export function openSheet(title: string, content: VNode, anchor?: Element): void {
  sheet.value = { title, content, anchor: anchor?.getBoundingClientRect() ?? sheet.value?.anchor };
}

export function closeSheet(): void {
  sheet.value = null;
}

export const isSheetOpen = (): boolean => sheet.value !== null;

export function SheetLayer() {
  return sheet.value && <Dialog key={sheet.value.title} {...sheet.value} />;
}

function Dialog({ title, content, anchor }: Sheet) {
  const ref = useRef<HTMLDialogElement>(null);
  useEscape(ref, closeSheet);
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (!dialog) return;
    const place = () => {
      const left = Math.min(anchor?.left ?? MARGIN, innerWidth - dialog.offsetWidth - MARGIN);
      const [below, above] = [(anchor?.bottom ?? 0) + 4, (anchor?.top ?? 0) - 4 - dialog.offsetHeight];
      const lowest = innerHeight - dialog.offsetHeight - MARGIN;
      const top = below > lowest && above > MARGIN ? above : Math.min(below, lowest);
      dialog.style.setProperty("--cp-left", `${Math.max(MARGIN, left)}px`);
      dialog.style.setProperty("--cp-top", `${Math.max(MARGIN, top)}px`);
    };
    const resized = new ResizeObserver(place);
    dialog.showModal();
    place();
    resized.observe(dialog);
    return () => {
      resized.disconnect();
      dialog.close(); // gives the focus back
    };
  }, [anchor]);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the click is on the backdrop, for which Escape is the key
    <dialog
      ref={ref}
      class="cp-sheet"
      aria-label={title}
      onCancel={closeSheet}
      onClick={(event) => event.target === ref.current && closeSheet()}
    >
      <div class="cp-sheet-body">
        <h2>{title}</h2>
        {content}
      </div>
    </dialog>
  );
}

interface ChoiceProps {
  icon?: LucideIcon;
  danger?: boolean;
  chosen?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

export function Choice({ icon: Icon, danger, chosen, onClick, children }: ChoiceProps) {
  return (
    <button type="button" class="cp-choice" data-danger={danger} aria-pressed={chosen} onClick={onClick}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

/** For work started from a sheet: a failure shows in the sheet, with what was typed still there. */
export function useAttempt() {
  const error = useSignal("");
  const busy = useSignal(false);
  async function attempt(work: () => Promise<unknown>) {
    if (busy.value) return;
    busy.value = true;
    error.value = "";
    await work().catch((failure: Error) => {
      error.value = failure.message;
    });
    busy.value = false;
  }
  const failure = error.value && (
    <p class="cp-error" role="alert">
      {error.value}
    </p>
  );
  return { attempt, failure, busy: busy.value };
}
