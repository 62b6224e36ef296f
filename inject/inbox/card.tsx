// One reason, with the buttons that settle it.
import { signal, useSignal } from "@preact/signals";
import { ArrowUpRight, MessageCircleQuestion, Timer } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { items, shownState } from "../core/board";
import { age, span } from "../core/clock";
import type { Item } from "../core/protocol";
import { closeDockSheet, soughtItem } from "../dock/view";
import { HeldMessage } from "../outbox/message";
import { Button, IconButton } from "../ui/button";
import { useAttempt } from "../ui/sheet";
import { visit } from "../ui/visit";
import { Aside } from "./aside";
import { Details } from "./details";
import { Answers, type Settle } from "./settle";

/** Cards with unsent text or an unread failure. They stay until they are closed, even once settled. */
export const unfinished = signal<ReadonlySet<string>>(new Set());

function setUnfinished(id: string, is: boolean) {
  const ids = unfinished.peek();
  if (ids.has(id) !== is) unfinished.value = new Set(is ? [...ids, id] : [...ids].filter((each) => each !== id));
}

export function Card({ id, isOpen }: { id: string; isOpen: boolean }) {
  const last = useRef<Item>(undefined);
  const item = items.get(id)?.value ?? last.current;
  last.current = item;
  const draft = useSignal("");
  const outcome = useSignal("");
  const isAsking = useSignal(false);
  const { attempt, failure, busy } = useAttempt();
  const isUnfinished = !outcome.value && Boolean(draft.value || failure || busy || isAsking.value);
  useEffect(() => setUnfinished(id, isUnfinished), [isUnfinished]);
  useEffect(() => () => setUnfinished(id, false), []);
  useEffect(() => {
    if (isOpen) outcome.value = ""; // it has come back, after an Undo
  }, [isOpen]);
  const ref = useRef<HTMLElement>(null);
  useEffect(() => {
    if (soughtItem.value === id) ref.current?.focus();
  }, [soughtItem.value]);
  if (!item) return null;

  const settle: Settle = (done, work) =>
    attempt(async () => {
      await work();
      outcome.value = done;
    });
  const open = () => {
    closeDockSheet();
    visit(item.session, item.hostId);
  };
  const isSettled = !isOpen;
  const tools = item.session && (
    <>
      <IconButton icon={MessageCircleQuestion} label="Ask" onClick={() => (isAsking.value = !isAsking.value)} />
      <IconButton icon={ArrowUpRight} label="Open" onClick={open} />
    </>
  );
  return (
    <article
      ref={ref}
      tabIndex={-1}
      class="cp-card"
      data-cockpit-item={item.kind}
      data-tone={isSettled ? "ready" : shownState("needs_you")}
      data-settled={isSettled || undefined}
      aria-label={item.title}
    >
      <header>
        <h3 dir="auto" title={item.title}>
          {item.title} {item.topic && <small>{item.topic}</small>}
        </h3>
        {isSettled ? <span role="status">{outcome.value || "Settled"}</span> : <Clock item={item} />}
      </header>
      <Details item={item} />
      {item.note && <p class="cp-note">{item.note}</p>}
      {item.message && <HeldMessage session={item.session} message={item.message} />}
      <fieldset disabled={busy || (isSettled && !isUnfinished)}>
        <Answers item={item} draft={draft} settle={settle} tools={tools} />
      </fieldset>
      {failure}
      {isAsking.value && <Aside item={item} draft={draft} />}
      {!isOpen && isUnfinished && !busy && <Button onClick={() => (outcome.value = "Settled")}>Close</Button>}
    </article>
  );
}

function Clock({ item }: { item: Item }) {
  if (!item.deadline) return <span>{age(item.at)}</span>;
  return (
    <span role="timer" title="Then CloudCLI denies it">
      <Timer />
      {span(null, item.deadline)} left
    </span>
  );
}
