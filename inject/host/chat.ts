// The page's own chat socket.
import { findProps } from "./react";

export interface Outgoing {
  sessionId: string;
  content: string;
  options?: object;
}

/** Do as after a lost connection: fetch the latest messages, and subscribe to the run and its prompts. */
export function catchUpChat(): void {
  const socket = findProps<{ value: { ws: WebSocket } }>(({ value }) => value?.ws instanceof WebSocket)?.value.ws;
  socket?.dispatchEvent(new MessageEvent("message", { data: '{"kind":"websocket_reconnected"}' }));
}

/**
 * Offers each message from the composer to `take`, with a way to send it after all. On the socket, because there
 * every way of sending has met, and the attachments are uploaded.
 */
export function onSend(take: (message: Outgoing, send: () => boolean) => boolean, signal: AbortSignal): void {
  const original = WebSocket.prototype.send;
  function guarded(this: WebSocket, data: Parameters<WebSocket["send"]>[0]) {
    const send = () => {
      original.call(this, data);
      return this.readyState === WebSocket.OPEN;
    };
    const isMessage = !signal.aborted && typeof data === "string" && data.startsWith('{"type":"chat.send"');
    if (!(isMessage && take(JSON.parse(data), send))) send();
  }
  WebSocket.prototype.send = guarded;
  signal.addEventListener("abort", () => {
    if (WebSocket.prototype.send === guarded) WebSocket.prototype.send = original;
  });
}
