import { useSignal } from "@preact/signals";
import { Check, Plus } from "lucide-preact";
import { Field, submitting } from "../ui/field";
import { Choice, useAttempt } from "../ui/sheet";

const MOST_SHOWN = 50;

interface NamePickerProps {
  label: string;
  names: string[];
  current: string | null;
  /** The words for choosing none. */
  none: string;
  pick(name: string | null): Promise<unknown>;
}

/** Choose one of `names`, or type a new one. */
export function NamePicker({ label, names, current, none, pick }: NamePickerProps) {
  const typed = useSignal("");
  const { attempt, failure } = useAttempt();
  const wanted = typed.value.trim();
  const matches = names.filter((name) => name.toLowerCase().includes(wanted.toLowerCase()));
  const exact = matches.find((name) => name.length === wanted.length);
  const choice = (name: string | null, text: string) => (
    <Choice key={name} chosen={name === current} onClick={() => attempt(() => pick(name))}>
      <span>{text}</span>
      {name === current && <Check />}
    </Choice>
  );
  return (
    <form onSubmit={submitting(() => wanted && attempt(() => pick(exact ?? wanted)))}>
      <Field label={label} text={typed} />
      {failure}
      <div class="cp-choices">
        {matches.slice(0, MOST_SHOWN).map((name) => choice(name, name))}
        {wanted && !exact && (
          <Choice icon={Plus} onClick={() => attempt(() => pick(wanted))}>
            <span>New: {wanted}</span>
          </Choice>
        )}
        {!wanted && choice(null, none)}
      </div>
    </form>
  );
}
