import { computed, signal as state } from "@preact/signals";

let skew = 0;
const serverSeconds = () => Date.now() / 1000 + skew;
const second = state(serverSeconds());
const minute = computed(() => Math.floor(second.value / 60));
const UNITS = [
  [525_600, "y"],
  [1440, "d"],
  [60, "h"],
  [1, "m"],
] as const;

function tick() {
  second.value = serverSeconds();
}

/** A phone's clock can be off by more than a prompt lasts. */
export function setServerTime(now: number): void {
  skew = now - Date.now() / 1000;
  tick();
}

export function runClock(signal: AbortSignal): void {
  const ticking = setInterval(tick, 1000);
  document.addEventListener("visibilitychange", tick, { signal });
  signal.addEventListener("abort", () => clearInterval(ticking));
}

/** How long ago, in at most four characters. */
export function age(moment: number): string {
  const sinceMinute = Math.floor(moment / 60);
  const minutes = minute.value - sinceMinute;
  const [size, unit] = UNITS.find(([size]) => minutes >= size) ?? [];
  return !sinceMinute ? "" : size ? `${Math.floor(minutes / size)}${unit}` : "now";
}

/** Between two moments, of which a missing one is now. */
export function span(from: number | null, to: number | null): string {
  const seconds = Math.max(0, Math.round((to || second.value) - (from || second.value)));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export const clockTime = (moment: number): string =>
  new Date(moment * 1000).toLocaleString(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });

export function ago(moment: number): string {
  const since = age(moment);
  return since === "now" ? "just now" : `${since} ago`;
}
