// Which session the host shows, and how to make it show another.
import { signal as state } from "@preact/signals";
import { onRedraw } from "./mount";
import { find } from "./selectors";

const SESSION_PATH = /\/session\/([^/]+)\/?$/;

/** The host's id of the open session. */
export const openHostId = state<string | null>(null);

/** The router announces nothing, but every navigation redraws something. */
export function followNavigation(signal: AbortSignal): void {
  const read = () => {
    openHostId.value = SESSION_PATH.exec(location.pathname)?.[1] ?? null;
  };
  onRedraw(read, signal);
  addEventListener("popstate", read, { signal });
}

export function sessionHref(hostId: string): string {
  return `${location.pathname.replace(SESSION_PATH, "").replace(/\/$/, "")}/session/${encodeURIComponent(hostId)}`;
}

export const isDrawerOpen = (): boolean => find("openDrawer") !== null;

export function openSession(hostId: string): void {
  if (hostId !== openHostId.value) {
    history.pushState({ idx: (history.state?.idx ?? 0) + 1 }, "", sessionHref(hostId));
    dispatchEvent(new PopStateEvent("popstate", { state: history.state }));
  }
  find("drawerBackdrop")?.click();
  find("chatTab")?.click();
}
