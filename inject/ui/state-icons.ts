import { CircleHelp, Flag, Hand, LoaderCircle, type LucideIcon } from "lucide-preact";
import type { State } from "../core/protocol";

/** A shape for each colour, for those who cannot tell the colours apart. */
export const STATE_ICONS: Partial<Record<State, LucideIcon>> = {
  needs_you: Hand,
  working: LoaderCircle,
  unknown: CircleHelp,
  loose_ends: Flag,
};
