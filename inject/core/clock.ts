import { signal as state } from "@preact/signals";

const currentMinute = () => Math.floor(Date.now() / 60_000);
const minute = state(currentMinute());
const UNITS = [
  [525_600, "y"],
  [1440, "d"],
  [60, "h"],
  [1, "m"],
] as const;

export function runClock(signal: AbortSignal): void {
  const tick = () => {
    minute.value = currentMinute();
  };
  const ticking = setInterval(tick, 15_000);
  document.addEventListener("visibilitychange", tick, { signal });
  signal.addEventListener("abort", () => clearInterval(ticking));
}

/** How long ago, in at most four characters. */
export function age(sinceMinute: number): string {
  const minutes = minute.value - sinceMinute;
  const [size, unit] = UNITS.find(([size]) => minutes >= size) ?? [];
  return !sinceMinute ? "" : size ? `${Math.floor(minutes / size)}${unit}` : "now";
}
