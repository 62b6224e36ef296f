// What the three panels share: asking the server, and saying how far its answer can be trusted.
import { CircleHelp } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { epoch, layout, outage } from "../core/board";
import { ago } from "../core/clock";
import { type Command, request } from "../core/connection";
import { closeDockSheet } from "../dock/view";
import { openSession } from "../host/navigation";
import { Hold } from "../ui/hold";
import { useMounted } from "../ui/use-mounted";

const ASK_EVERY_MS = 15_000; // which also tells the server that someone is looking

export interface Sourced {
  sources: { name: string; ok: boolean; detail: string; at: number | null }[];
  setUp: string;
}

export const hold = new Hold();

export function usePanel<Answer extends Sourced>(command: Command) {
  const [state, setState] = useState<{ to: string; answer?: Answer; error?: string }>();
  const asked = JSON.stringify(command);
  useLayoutEffect(() => {
    let wanted = true;
    const ask = () =>
      document.hidden ||
      request<Answer>(JSON.parse(asked)).then(
        (answer) => wanted && setState({ to: asked, answer }),
        (error: Error) => wanted && setState((old) => ({ to: asked, answer: old?.answer, error: error.message })),
      );
    const asking = setInterval(ask, ASK_EVERY_MS);
    ask();
    return () => {
      wanted = false;
      clearInterval(asking);
    };
  }, [asked, epoch.value, layout.panels.value]);
  const cause = outage.value || state?.error;
  const sources = state?.answer?.sources ?? [];
  const isSure = !cause && sources.length > 0 && sources.every((source) => source.ok);
  return { answer: state?.answer, subject: state?.to, cause, isSure };
}

interface PanelProps {
  name: string;
  answer?: Sourced;
  cause?: string;
  children: ComponentChildren;
}

export function Panel({ name, answer, cause, children }: PanelProps) {
  const ref = useMounted((node, signal) => hold.under(node, signal));
  const troubles = answer?.sources.filter((source) => !source.ok) ?? [];
  return (
    <section ref={ref} data-cockpit="panel" aria-label={name} data-stale={cause || troubles.length ? "" : undefined}>
      <div class="cp-sidecar-body">
        {answer ? children : !cause && <p class="cp-empty">Asking…</p>}
        {answer?.setUp && <pre class="cp-set-up">{answer.setUp}</pre>}
      </div>
      {cause && <p class="cp-health">{cause}</p>}
      {troubles.map(({ name, detail, at }) => (
        <p key={name} class="cp-health" role="status">
          <CircleHelp />
          <span>
            {name}: {detail}
            <small>{at ? `Its data is from ${ago(at)}.` : "Nothing from it is shown."}</small>
          </span>
        </p>
      ))}
    </section>
  );
}

/** Have the server start a briefed session, or find the one that it started, and go there. */
export async function goToBriefed(command: Command): Promise<void> {
  openSession(await request<string>(command));
  closeDockSheet();
}

export function Link({ url, children }: { url: string; children: ComponentChildren }) {
  if (!url) return <span dir="auto">{children}</span>;
  return (
    <a href={url} target="_blank" rel="noreferrer" title={url} dir="auto">
      {children}
    </a>
  );
}
