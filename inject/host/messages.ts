// The messages in the host's chat, by their time.
import { find, HOST } from "./selectors";

const SLACK = 0.05; // seconds
const LOADS = 40;
const LOAD_TAKES_MS = 250;

function messages(): { node: HTMLElement; at: number }[] {
  return [...(find("messages")?.querySelectorAll<HTMLElement>(HOST.message) ?? [])].map((node) => ({
    node,
    at: Date.parse(node.dataset.messageTimestamp ?? "") / 1000,
  }));
}

/** Of the last message that begins above the middle of the pane, or the very last at its end. */
export function momentInView(): number {
  const pane = find("messages");
  if (!pane || pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 4) return Number.POSITIVE_INFINITY;
  const middle = pane.getBoundingClientRect().top + pane.clientHeight / 2;
  const all = messages();
  return ((all.findLast(({ node }) => node.getBoundingClientRect().top < middle) ?? all[0])?.at ?? 0) + SLACK;
}

/** An attribute that a stylesheet draws, since a node between the host's own would confuse its renderer. */
export function labelEnds(stretches: { from: number; to: number; label: string }[]): void {
  const all = messages();
  const labels = new Map<HTMLElement | undefined, string>();
  for (const { from, to, label } of stretches) {
    labels.set(all.findLast(({ at }) => at >= from - SLACK && at <= to + SLACK)?.node, label);
  }
  for (const { node } of all) {
    const label = labels.get(node);
    if (!label) delete node.dataset.cockpitEnd;
    else if (label !== node.dataset.cockpitEnd) node.dataset.cockpitEnd = label;
  }
}

/** The host loads older messages when its pane is scrolled to the top. */
export async function revealMessageAt(moment: number): Promise<void> {
  for (let load = 0; load < LOADS; load++) {
    const found = messages().find(({ at }) => Math.abs(at - moment) <= SLACK);
    if (found) return found.node.scrollIntoView({ block: "start" });
    find("messages")?.scrollTo({ top: load % 2 ? 200 : 0 });
    await new Promise((resolve) => setTimeout(resolve, LOAD_TAKES_MS));
  }
}
