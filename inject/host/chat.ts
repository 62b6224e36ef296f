// The page's own chat socket.
import { findProps } from "./react";

export interface Outgoing {
  type: "chat.send" | "chat.edit-send";
  sessionId: string;
  content: string;
  options?: { toolsSettings?: { allowedTools?: string[]; disallowedTools?: string[] } } & Record<string, unknown>;
}

/** The permission mode that the composer keeps for this one session, if any. */
export const chosenMode = (hostId: string): string | null => localStorage.getItem(`permissionMode-${hostId}`);

export function presetMode(hostId: string, mode: string): void {
  if (!chosenMode(hostId)) localStorage.setItem(`permissionMode-${hostId}`, mode);
}

/** Do as after a lost connection: fetch the latest messages, and subscribe to the run and its prompts. */
export function catchUpChat(): void {
  const socket = findProps<{ value: { ws: WebSocket } }>(({ value }) => value?.ws instanceof WebSocket)?.value.ws;
  socket?.dispatchEvent(new MessageEvent("message", { data: '{"kind":"websocket_reconnected"}' }));
}

/**
 * Gives each message from the composer to `take`, with the way to send one. On the socket, because there every way of
 * sending has met, and the attachments are uploaded.
 */
export function onSend(
  take: (message: Outgoing, send: (message: Outgoing) => boolean) => void,
  signal: AbortSignal,
): void {
  const original = WebSocket.prototype.send;
  function guarded(this: WebSocket, data: Parameters<WebSocket["send"]>[0]) {
    const send = (message: Outgoing) => {
      original.call(this, JSON.stringify(message));
      return this.readyState === WebSocket.OPEN;
    };
    if (!signal.aborted && typeof data === "string" && /^\{"type":"chat\.(edit-)?send"/.test(data))
      take(JSON.parse(data), send);
    else original.call(this, data);
  }
  WebSocket.prototype.send = guarded;
  signal.addEventListener("abort", () => {
    if (WebSocket.prototype.send === guarded) WebSocket.prototype.send = original;
  });
}
