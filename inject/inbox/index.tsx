import { useSignal } from "@preact/signals";
import { X } from "lucide-preact";
import { useRef } from "preact/hooks";
import { epoch, layout, outage } from "../core/board";
import { closeDockSheet } from "../dock/view";
import { IconButton, ShowMore } from "../ui/button";
import { Hold } from "../ui/hold";
import { useMounted } from "../ui/use-mounted";
import { Card, unfinished } from "./card";
import { Updates } from "./updates";

const PART = 8;
const hold = new Hold();

interface InboxProps {
  /** It stays mounted, so that what was typed in it is still there the next time. */
  hidden: boolean;
  alone: boolean;
}

export function Inbox({ hidden, alone }: InboxProps) {
  const ref = useMounted((node, signal) => hold.under(node, signal));
  const limit = useSignal(PART);
  const live = layout.order.value;
  const ids = useSteadyOrder(live, hidden);
  const causes = outage.value ? [outage.value] : layout.problems.value;
  const isEmpty = !ids.length && !layout.updates.value.length && !outage.value;
  const isSure = epoch.value > 0 && layout.loading.value === null;
  return (
    <section ref={ref} data-cockpit="inbox" aria-label="Inbox" hidden={hidden || (isEmpty && !alone)}>
      {(ids.length > 0 || alone || outage.value) && (
        <header class="cp-dock-head">
          <h2>
            Needs you <span>{live.length || ""}</span>
          </h2>
          {alone && <IconButton icon={X} label="Close" onClick={closeDockSheet} />}
        </header>
      )}
      <div class="cp-cards">
        {ids.slice(0, limit.value).map((id) => (
          <Card key={id} id={id} isOpen={live.includes(id)} />
        ))}
        {ids.length > limit.value && <ShowMore onClick={() => (limit.value += 3 * PART)} />}
        {!ids.length && (alone || outage.value) && (
          <p class="cp-empty">{causes[0] ?? (isSure ? "Nothing waits for you." : "Still reading…")}</p>
        )}
      </div>
      {ids.length > 0 && outage.value && <p class="cp-health">{outage.value}. This list may be out of date.</p>}
      <Updates />
    </section>
  );
}

/** A settled card keeps its place under a thumb, or the next one's Allow would take it. So does one with unsent text. */
function useSteadyOrder(live: string[], hidden: boolean): string[] {
  const drawn = useRef<string[]>([]);
  const isHeld = hold.held.value && !hidden;
  const kept = drawn.current.filter((id) => live.includes(id) || isHeld || unfinished.value.has(id));
  const mustStay = isHeld || unfinished.value.size > 0;
  drawn.current = mustStay ? [...new Set([...kept, ...live])] : live;
  return drawn.current;
}
