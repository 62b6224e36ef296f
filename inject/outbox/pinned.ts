// The composer gives any session the browser's last mode and its skip-permissions. Cockpit's own keep theirs.
import { layout } from "../core/board";
import { chosenMode, type Outgoing, presetMode } from "../host/chat";

export function presetModes(signal: AbortSignal): void {
  const stop = layout.pinned.subscribe((pinned) => {
    for (const [hostId, { mode }] of Object.entries(pinned)) presetMode(hostId, mode);
  });
  signal.addEventListener("abort", stop);
}

export function withOwnReach(message: Outgoing): Outgoing {
  const reach = layout.pinned.peek()[message.sessionId];
  if (!reach) return message;
  const { allowedTools = [], disallowedTools = [] } = message.options?.toolsSettings ?? {};
  const toolsSettings = {
    allowedTools: allowedTools.filter((rule) => reach.allowed?.includes(rule) ?? true),
    disallowedTools: [...disallowedTools, ...reach.denied],
  };
  const mode = chosenMode(message.sessionId) ?? reach.mode;
  const permissionMode = mode === "default" ? "manual" : mode; // as in plugin_server/rules/reach.py
  return { ...message, options: { ...message.options, permissionMode, toolsSettings, skipPermissions: false } };
}
