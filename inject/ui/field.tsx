import type { Signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

interface FieldProps {
  label: string;
  text: Signal<string>;
  focus?: boolean;
}

/** Only a field that is the point of its sheet takes the focus on a phone, where that raises the keyboard. */
export function Field({ label, text, focus = matchMedia("(pointer: fine)").matches }: FieldProps) {
  return (
    <input
      class="cp-field"
      aria-label={label}
      placeholder={label}
      value={text.value}
      autofocus={focus}
      autocomplete="off"
      autocapitalize="off"
      enterkeyhint="done"
      onInput={(event) => {
        text.value = event.currentTarget.value;
      }}
    />
  );
}

export const submitting = (submit: () => void) => (event: Event) => {
  event.preventDefault();
  submit();
};

/** Grows with its text. Enter is a new line; with Ctrl or ⌘ it submits. */
export function TextBox({ label, text, focus }: FieldProps) {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (focus) box.current?.focus();
  }, [focus]);
  return (
    <textarea
      ref={box}
      class="cp-field"
      rows={Math.min(6, text.value.split("\n").length + Math.floor(text.value.length / 36))}
      aria-label={label}
      placeholder={label}
      value={text.value}
      dir="auto"
      onInput={(event) => {
        text.value = event.currentTarget.value;
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit();
      }}
    />
  );
}
