import { Hold } from "../ui/hold";

export const hold = new Hold();
export const { settle, useHeld } = hold;
