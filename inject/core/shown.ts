// The recap of the session that the host has open.
import { computed, effect } from "@preact/signals";
import { catchUpChat } from "../host/chat";
import { openHostId } from "../host/navigation";
import { epoch, layout } from "./board";
import { request } from "./connection";

export const recap = computed(() => {
  const shown = layout.shown.value;
  return shown?.hostId === openHostId.value ? shown.recap : null;
});

export function followOpenSession(signal: AbortSignal): void {
  let before = layout.shown.peek();
  const stops = [
    effect(() => {
      if (epoch.value) request({ do: "show", hostId: openHostId.value ?? "" }).catch(() => {});
    }),
    // The host shows nothing of a turn that began on another socket.
    effect(() => {
      const shown = layout.shown.value;
      if (shown && shown.hostId === before?.hostId && shown.deliveries > before.deliveries) catchUpChat();
      before = shown;
    }),
  ];
  for (const stop of stops) signal.addEventListener("abort", stop);
}
