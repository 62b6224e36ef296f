import { signal } from "@preact/signals";

const SHOWN_MS = 7000;

const current = signal<{ text: string; undo?: () => Promise<unknown> } | null>(null);
let timer = 0;

export function toast(text: string, undo?: () => Promise<unknown>): void {
  current.value = { text, undo };
  clearTimeout(timer);
  timer = window.setTimeout(hide, SHOWN_MS);
}

export const toastFailure = (error: Error): void => toast(error.message);

function hide() {
  current.value = null;
}

export function ToastLayer() {
  const { text, undo } = current.value ?? {};
  const takeBack = () => {
    hide();
    undo?.().catch(toastFailure);
  };
  return (
    <div role="status">
      {text && (
        <div class="cp-toast">
          <span>{text}</span>
          {undo && (
            <button type="button" onClick={takeBack}>
              Undo
            </button>
          )}
        </div>
      )}
    </div>
  );
}
