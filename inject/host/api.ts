// The host's sign-in and its routes for plugins.
const PLUGIN = "/api/plugins/cockpit";
const TOKEN = "auth-token";

/** Read for each use, since it rotates. */
export const token = (): string => localStorage.getItem(TOKEN) ?? "";

export function fetchPlugin(path: string): Promise<Response> {
  return fetch(`${PLUGIN}/${path}`, { headers: { Authorization: `Bearer ${token()}` } });
}

/** False once the plugin is switched off or removed. Throws when the host cannot say. */
export async function isEnabled(): Promise<boolean> {
  const response = await fetchPlugin("manifest");
  if (response.status === 404) return false;
  if (!response.ok) throw new Error(response.status === 401 ? "Sign in again" : "CloudCLI does not answer");
  return (await response.json()).enabled;
}

export interface LauncherStatus {
  phase: "setup" | "starting" | "running" | "blocked" | "failed";
  detail: string;
}

/** Only an RPC call makes the host start a launcher that is not running; a socket does not. */
export async function wakeLauncher(): Promise<LauncherStatus> {
  await fetchPlugin("rpc/wake");
  const response = await fetchPlugin("assets/launcher-status.json");
  return response.ok ? response.json() : { phase: "starting", detail: "" };
}

export function openSocket(): WebSocket {
  return new WebSocket(
    `${location.origin.replace("http", "ws")}/plugin-ws/cockpit?token=${encodeURIComponent(token())}`,
  );
}

/** Calls back when the sign-in or the plugin's switch may have changed. The host announces neither. */
export function onHostChange(changed: () => void): void {
  let known = token();
  const compareToken = () => {
    if (known === token()) return;
    known = token();
    changed();
  };
  new MutationObserver(compareToken).observe(document.documentElement, { childList: true, subtree: true });
  new PerformanceObserver((calls) => {
    if (calls.getEntries().some((call) => /\/api\/plugins\/(install|cockpit(\/enable|\/update)?)$/.test(call.name)))
      changed();
  }).observe({ type: "resource" });
  addEventListener("storage", compareToken);
  document.addEventListener("visibilitychange", () => document.hidden || changed());
}
