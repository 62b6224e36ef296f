import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface FoldProps {
  name: string;
  count: number | string;
  open?: boolean;
  children: ComponentChildren;
}

export function Fold({ name, count, open = false, children }: FoldProps) {
  const [isOpen, setOpen] = useState(open);
  return (
    <section class="cp-fold" aria-label={name}>
      <button type="button" class="cp-shelf" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight />
        {name}
        <span>{count}</span>
      </button>
      {isOpen && children}
    </section>
  );
}
