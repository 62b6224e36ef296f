// Above the composer, since the host's chat draws a held message as if it had gone.
import { Clock } from "lucide-preact";
import { recap } from "../core/shown";
import { keepBeside } from "../host/mount";
import { mountPart } from "../ui/part";
import { openSheet } from "../ui/sheet";
import { HeldMessage } from "./message";

export function mountOutboxStrip(signal: AbortSignal): void {
  keepBeside(mountPart("outbox", <Strip />, signal), "afterbegin", "composerForm", signal);
}

function Strip() {
  const held = recap.value?.messages.filter(({ state }) => state === "held") ?? [];
  if (!held[0]) return null;
  return (
    <button type="button" class="cp-strip" onClick={(event) => openSheet("Outbox", <Outbox />, event.currentTarget)}>
      <Clock />
      <b>{held.length > 1 ? `${held.length} messages wait` : "Your message waits"}</b>
      <span>{held[0].why}</span>
    </button>
  );
}

export function Outbox() {
  const { id = "", messages = [] } = recap.value ?? {};
  return (
    <div class="cp-outbox">
      {messages.map((message) => (
        <HeldMessage key={message.id} session={id} message={message} />
      ))}
      {!messages.length && <p class="cp-empty">Nothing waits to be sent.</p>}
    </div>
  );
}
