import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface ButtonProps {
  primary?: boolean;
  danger?: boolean;
  disabled?: boolean;
  /** Without this, it submits its form. */
  onClick?(event: MouseEvent & { currentTarget: Element }): void;
  children: ComponentChildren;
}

export function Button({ primary, danger, disabled, onClick, children }: ButtonProps) {
  return (
    <button
      type={onClick ? "button" : "submit"}
      class="cp-button"
      data-primary={primary || undefined}
      data-danger={danger || undefined}
      disabled={disabled}
      onClick={onClick}
    >
      {children}
    </button>
  );
}

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  onClick(event: MouseEvent & { currentTarget: Element }): void;
}

export function IconButton({ icon: Icon, label, onClick }: IconButtonProps) {
  return (
    <button type="button" class="cp-icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon />
    </button>
  );
}

export function ShowMore({ onClick }: { onClick(): void }) {
  return (
    <button type="button" class="cp-more" onClick={onClick}>
      Show more
    </button>
  );
}
