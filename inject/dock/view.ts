// What this page shows at its right edge.
import { signal } from "@preact/signals";

const SIDECAR = "cockpit-sidecar";
const wideScreen = matchMedia("(min-width: 1100px)");

export const isWide = signal(wideScreen.matches);
/** On a wide screen. */
export const isDocked = signal(localStorage.getItem(SIDECAR) !== "shut");
/** On a narrow one. */
export const sheet = signal<"inbox" | "sidecar" | null>(null);

export function followWidth(abort: AbortSignal): void {
  const follow = () => {
    isWide.value = wideScreen.matches;
  };
  wideScreen.addEventListener("change", follow, { signal: abort });
  follow();
}

export function setDocked(docked: boolean): void {
  isDocked.value = docked;
  localStorage.setItem(SIDECAR, docked ? "open" : "shut");
}

export function closeDockSheet(): void {
  sheet.value = null;
}

/** The inbox item that an alert was about. */
export const soughtItem = signal("");

export function showItem(id: string): void {
  soughtItem.value = id;
  if (!isWide.peek()) sheet.value = "inbox";
}

export type DockTab = "Session" | "Review" | "My PRs" | "On call";
export const dockTab = signal<DockTab>("Session");
/** The pull request that Review shows instead of the open session's. */
export const reviewedUrl = signal<string | null>(null);

export function reviewPull(url: string): void {
  reviewedUrl.value = url;
  dockTab.value = "Review";
}
