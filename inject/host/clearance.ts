// Where the host's composer and its draggable handle are, which nothing of Cockpit's may cover.
import { onRedraw } from "./mount";
import { find } from "./selectors";

const GAP = 8;
const STOP_TAB = 28; // during a run it stands on top of the composer
const HANDLES_TOP = 108;
const HANDLES_HEIGHT = 96;

/** Keeps `--cp-floor` and `--cp-handles-top` up to date on `node`. */
export function keepClear(node: HTMLElement, signal: AbortSignal): void {
  let watched: (Element | null)[] = [];
  const measure = () => {
    const [composer, handle] = watched.map((each) => each?.getBoundingClientRect());
    const isInTheWay = handle?.height && handle.top < HANDLES_TOP + HANDLES_HEIGHT && handle.bottom > HANDLES_TOP - GAP;
    node.style.setProperty("--cp-floor", `${(composer?.height ? innerHeight - composer.top + STOP_TAB : 0) + GAP}px`);
    node.style.setProperty("--cp-handles-top", `${isInTheWay ? handle.bottom + GAP : HANDLES_TOP}px`);
  };
  const resized = new ResizeObserver(measure);
  const dragged = new MutationObserver(measure);
  const stop = () => {
    resized.disconnect();
    dragged.disconnect();
  };
  onRedraw(() => {
    if (watched.length && watched.every((each) => each?.isConnected)) return;
    const [composer, handle] = [find("composer"), find("quickSettingsHandle")];
    if (composer === watched[0] && handle === watched[1]) return;
    stop();
    watched = [composer, handle];
    if (composer) resized.observe(composer);
    if (handle) dragged.observe(handle, { attributeFilter: ["style"] });
    measure();
  }, signal);
  addEventListener("resize", measure, { signal });
  signal.addEventListener("abort", stop);
}
