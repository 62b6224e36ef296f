import { useSignal } from "@preact/signals";
import { Check, Plus } from "lucide-preact";
import { Field, submitting } from "../ui/field";
import { Choice, useAttempt } from "../ui/sheet";

const MOST_SHOWN = 50;

interface NamePickerProps {
  label: string;
  names: string[];
  current: string | null;
  /** The words for choosing none, where that is a choice. */
  none?: string;
  /** Resolves with a warning if the name needs to be insisted on. */
  pick(name: string | null, force?: boolean): Promise<string | undefined>;
}

/** Choose one of `names`, or type a new one. */
export function NamePicker({ label, names, current, none, pick: choose }: NamePickerProps) {
  const doubt = useSignal<{ name: string | null; warning: string } | null>(null);
  const pick = async (name: string | null, force = false) => {
    const warning = await choose(name, force);
    doubt.value = warning ? { name, warning } : null;
  };
  const typed = useSignal("");
  const { attempt, failure } = useAttempt();
  const wanted = typed.value.trim();
  const doubted = doubt.value?.name === wanted ? doubt.value.warning : "";
  const matches = names.filter(
    (name) => name.toLowerCase().includes(wanted.toLowerCase()) || doubted.includes(`“${name}”`),
  );
  const exact = matches.find((name) => name.toLowerCase() === wanted.toLowerCase());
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
      {doubted && (
        <p class="cp-error" role="alert">
          {doubted}
        </p>
      )}
      <div class="cp-choices">
        {matches.slice(0, MOST_SHOWN).map((name) => choice(name, name))}
        {wanted && !exact && (
          <Choice icon={Plus} onClick={() => attempt(() => pick(wanted, doubted !== ""))}>
            <span>
              {doubted ? "Create it anyway" : "New"}: {wanted}
            </span>
          </Choice>
        )}
        {!wanted && none && choice(null, none)}
      </div>
    </form>
  );
}
