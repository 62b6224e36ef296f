// The socket to the server: proves itself, notices silence, says why it is down, and comes back.
import { openSocket, token, wakeLauncher } from "../host/api";
import { missingAnchors } from "../host/selectors";
import type { Launch } from "../loader/boot";
import { apply, outage } from "./board";
import type { Frame } from "./protocol";

const HEARTBEAT_MS = 10_000;
const PATIENCE_MS = 6000;
const LONGEST_PAUSE_MS = 5000;

export type Command = { do: string } & Record<string, unknown>;

let socket: WebSocket | undefined;
let isLive = false;
let lastId = 0;
const awaited = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();

/** Rejects with words for the person. */
export function request<Result = void>(command: Command): Promise<Result> {
  return new Promise((resolve, reject) => {
    if (!isLive || !socket) return reject(new Error("Not connected, so nothing was done."));
    awaited.set(++lastId, { resolve: resolve as (result: unknown) => void, reject });
    socket.send(JSON.stringify({ id: lastId, token: token(), command }));
  });
}

export function connect({ signal, build, review }: Launch): void {
  let pause = 0;
  let heardAt = 0;
  let retry = 0;
  let silence = 0;

  function hangUp() {
    clearTimeout(retry);
    clearTimeout(silence);
    silence = 0;
    if (socket) socket.onmessage = socket.onclose = null;
    socket?.close();
    socket = undefined;
    isLive = false;
    for (const { reject } of awaited.values())
      reject(new Error("The connection broke, so this may not have happened."));
    awaited.clear();
  }

  function expectAnswer() {
    silence ||= window.setTimeout(() => fail("Cockpit is not answering"), PATIENCE_MS);
  }

  function fail(cause: string) {
    hangUp();
    outage.value = cause;
    review(); // switching off looks the same from here
    retry = window.setTimeout(dial, pause);
    pause = Math.min(pause * 2 + 250, LONGEST_PAUSE_MS);
  }

  function closed() {
    fail(outage.value || "The connection to Cockpit was lost");
    const explain = (cause: string) => {
      if (!isLive && !signal.aborted && cause) outage.value = cause;
    };
    wakeLauncher().then(
      ({ phase, detail }) => explain(phase === "failed" || phase === "setup" ? detail : ""),
      () => explain(navigator.onLine ? "CloudCLI cannot be reached" : "You are offline"),
    );
  }

  function receive(frame: Frame) {
    heardAt = Date.now();
    if (frame.type === "refused") return fail(frame.cause);
    if (frame.type === "hello") {
      return frame.build === build ? socket?.send(JSON.stringify({ token: token() })) : review(frame.build);
    }
    clearTimeout(silence);
    silence = pause = 0;
    if (frame.type === "reply") {
      const waiter = awaited.get(frame.id);
      awaited.delete(frame.id);
      return frame.error ? waiter?.reject(new Error(frame.error)) : waiter?.resolve(frame.result);
    }
    isLive = true;
    apply(frame);
  }

  function dial() {
    hangUp();
    socket = openSocket();
    socket.onmessage = (event) => receive(JSON.parse(event.data));
    socket.onclose = closed;
    expectAnswer();
  }

  function beat() {
    if (!isLive) return;
    expectAnswer();
    request({ do: "heartbeat", missingAnchors: missingAnchors() }).catch(() => {});
  }

  // A phone that slept has a socket that looks open and is not.
  function wake() {
    if (document.hidden) return;
    if (isLive && Date.now() - heardAt < HEARTBEAT_MS + PATIENCE_MS) return beat();
    outage.value ||= "Catching up";
    dial();
  }

  const beating = setInterval(beat, HEARTBEAT_MS);
  document.addEventListener("visibilitychange", wake, { signal });
  addEventListener("online", wake, { signal });
  addEventListener("offline", beat, { signal });
  signal.addEventListener("abort", () => {
    clearInterval(beating);
    hangUp();
  });
  dial();
}
