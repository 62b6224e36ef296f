// Runs inline in the host's page. Starts the app while the person is signed in and the plugin is on, and only then.
import { fetchPlugin, isEnabled, onHostChange, token } from "../host/api";

export interface Launch {
  /** Aborts when everything that the app added must go. */
  signal: AbortSignal;
  build: string;
  /** Look again at whether the plugin is on; with a build, change to that one. */
  review: (build?: string) => void;
}

const RETRY_MS = 10_000;
const BOOTED = Symbol.for("cockpit.booted");

interface Booted {
  review(): void;
  stop(): void;
}

/** Once for a page, however many ask. */
export function boot(): Booted {
  const page: typeof window & { [BOOTED]?: Booted } = window;
  page[BOOTED] ??= bootOnce();
  return page[BOOTED];
}

function bootOnce(): Booted {
  let build = BUILD;
  let running: AbortController | undefined;
  let retry = 0;
  let queue = Promise.resolve();

  function stop() {
    running?.abort();
    running = undefined;
  }

  async function settle() {
    if (!token() || !(await isEnabled())) return stop();
    if (running) return;
    const response = await fetchPlugin(`rpc/app.js?build=${build}`);
    if (!response.ok) return;
    const url = URL.createObjectURL(await response.blob());
    const app: { start(launch: Launch): void } = await import(url).finally(() => URL.revokeObjectURL(url));
    running = new AbortController();
    try {
      app.start({ signal: running.signal, build, review });
    } catch (error) {
      console.error("Cockpit could not start", error);
      stop();
    }
  }

  function review(newer?: string) {
    if (newer || !token()) stop();
    build = newer ?? build;
    queue = queue
      .then(settle)
      .catch(() => {}) // the host is out of reach: what runs shows that, and what does not is tried again
      .then(() => {
        clearTimeout(retry);
        if (!running && !document.hidden) retry = window.setTimeout(() => review(), RETRY_MS);
      });
  }

  onHostChange(() => review());
  review();
  return { review, stop };
}
