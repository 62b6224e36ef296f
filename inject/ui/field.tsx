import type { Signal } from "@preact/signals";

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
