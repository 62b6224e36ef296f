// Tell the server which session is in front of the person, and when they last did anything. It decides what is seen.
import { effect } from "@preact/signals";
import { isDrawerOpen, openHostId } from "../host/navigation";
import { epoch } from "./board";
import { request } from "./connection";

const INPUTS = ["pointerdown", "pointermove", "keydown", "wheel", "touchstart"];
const REPORT_EVERY_MS = 5000;
const DRAWER_SLIDE_MS = 200;

export function reportPresence(signal: AbortSignal): void {
  let inputAt = 0;
  let reportedAt = 0;

  function report() {
    if (!inputAt || signal.aborted) return;
    reportedAt = Date.now();
    const hostId = document.hidden || isDrawerOpen() ? "" : (openHostId.peek() ?? "");
    request({ do: "watch", hostId, idle: Math.max(0, reportedAt - inputAt) / 1000 }).catch(() => {});
  }

  function noteInput(event: Event) {
    if (!event.isTrusted) return;
    inputAt = Date.now();
    if (inputAt - reportedAt > REPORT_EVERY_MS) report();
  }

  const options = { capture: true, passive: true, signal };
  for (const input of INPUTS) addEventListener(input, noteInput, options);
  addEventListener("pointerup", () => setTimeout(report, DRAWER_SLIDE_MS), options);
  document.addEventListener("visibilitychange", report, { signal });
  const stop = effect(() => {
    if (epoch.value && openHostId.value !== undefined) report();
  });
  signal.addEventListener("abort", stop);
}
