// Web push on this device, and what a tap on an alert does.
import { signal as state } from "@preact/signals";
import { Bell, BellOff } from "lucide-preact";
import { epoch } from "../core/board";
import { request } from "../core/connection";
import { showItem } from "../dock/view";
import { Choice, closeSheet, useAttempt } from "../ui/sheet";
import { toast } from "../ui/toast";

const SCOPE = "/cockpit/";
const subscription = state<PushSubscription | null>(null);

async function subscriptionAt(scope: string): Promise<PushSubscription | null> {
  const registration = await navigator.serviceWorker?.getRegistration(scope);
  return registration?.scope === new URL(scope, location.href).href
    ? registration.pushManager?.getSubscription()
    : null;
}

/** On every connection, since the host's own push can be switched on at any time and its update removes the worker. */
async function tellServer() {
  subscription.value = await subscriptionAt(SCOPE);
  if (!subscription.value) return;
  const { endpoint, keys } = subscription.value.toJSON();
  await request({ do: "alerts", endpoint, keys, hasHostsPush: Boolean(await subscriptionAt("/")) });
  await request({ do: "prepare_alerts" });
}

export function followAlerts(signal: AbortSignal): void {
  const linked = /^#cockpit=(.+)/.exec(location.hash)?.[1];
  if (linked) showItem(decodeURIComponent(linked));
  const opened = ({ data }: MessageEvent) => data?.type === "cockpit:open" && showItem(data.item);
  navigator.serviceWorker?.addEventListener("message", opened, { signal });
  signal.addEventListener(
    "abort",
    epoch.subscribe((count) => count && tellServer().catch(() => {})),
  );
}

async function switchOn() {
  if (!("PushManager" in window && navigator.serviceWorker)) {
    throw new Error("Alerts need HTTPS, and on an iPhone CloudCLI on the Home Screen.");
  }
  if ((await Notification.requestPermission()) !== "granted")
    throw new Error("This browser blocks notifications here.");
  const key = await request<number[]>({ do: "prepare_alerts" });
  const registration = await navigator.serviceWorker.register(`${SCOPE}sw.js`);
  while (!registration.active) await new Promise((resolve) => setTimeout(resolve, 50));
  await registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: new Uint8Array(key) });
  await tellServer();
}

async function switchOff(old: PushSubscription) {
  await request({ do: "alerts", endpoint: old.endpoint });
  await old.unsubscribe();
  subscription.value = null;
}

export function AlertsChoice() {
  const { attempt, failure } = useAttempt();
  const old = subscription.value;
  const flip = async () => {
    await (old ? switchOff(old) : switchOn());
    closeSheet();
    toast(old ? "Alerts are off on this device" : "This device is told when a session needs you");
  };
  return (
    <>
      <Choice icon={old ? BellOff : Bell} onClick={() => attempt(flip)}>
        {old ? "Stop alerts on this device" : "Alerts on this device"}
      </Choice>
      {failure}
    </>
  );
}
