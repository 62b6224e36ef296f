// The plugin's tab in CloudCLI: how set-up is going, or why it failed. It works without the server.
import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type LauncherStatus, wakeLauncher } from "../host/api";
import { boot } from "../loader/boot";

const POLL_MS = 1000;

const WORDS: Record<LauncherStatus["phase"], [heading: string, advice: string]> = {
  starting: ["Starting Cockpit", ""],
  setup: ["Setting up Cockpit", "This happens once, and takes about a minute."],
  running: ["Cockpit is running", "Your sessions are in the sidebar. If something looks wrong, run “cockpit doctor”."],
  blocked: ["Cockpit cannot add itself to this page", ""],
  failed: [
    "Cockpit is not running",
    "It tries again by itself. To try now, switch it off and on under Settings, Plugins.",
  ],
};

const COLOURS = [
  ["needs_you", "Needs you", "A prompt, an error or a finished job is waiting."],
  ["working", "Working", "A turn or background work is running."],
  ["loose_ends", "Loose ends", "It stopped with something left undone."],
  ["unknown", "Unknown", "Its records cannot be read, or cannot settle it."],
];

function Tab() {
  const [status, setStatus] = useState<LauncherStatus>({ phase: "starting", detail: "" });
  useEffect(() => {
    let shown = true;
    const poll = async () => {
      if (!shown) return;
      const next = await wakeLauncher().catch(
        (): LauncherStatus => ({ phase: "failed", detail: "CloudCLI does not answer." }),
      );
      setStatus(next);
      if (next.phase === "running") boot(); // this page may be older than the loader
      setTimeout(poll, POLL_MS);
    };
    poll();
    return () => {
      shown = false;
    };
  }, []);
  const [heading, advice] = WORDS[status.phase];
  return (
    <div class="cp-plugin-tab" data-cockpit-tab={status.phase}>
      <style>{STYLES}</style>
      <div role="status">
        <h2>{heading}</h2>
        {(status.phase === "setup" || status.phase === "starting") && <progress aria-label={heading} />}
        {status.detail && <pre>{status.detail}</pre>}
        <p>{advice}</p>
      </div>
      {status.phase === "running" && (
        <dl>
          {COLOURS.map(([tone, name, meaning]) => (
            <div key={tone} data-tone={tone}>
              <dt>{name}</dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}

export const mount = (container: HTMLElement): void => render(<Tab />, container);
export const unmount = (container: HTMLElement): void => render(null, container);
