// Everything that Cockpit adds to the page. Each part takes the signal that undoes it.
import { computed } from "@preact/signals";
import { render } from "preact";
import { layout, outage } from "./core/board";
import { runClock } from "./core/clock";
import { connect } from "./core/connection";
import { reportPresence } from "./core/presence";
import { showAlert } from "./host/alert";
import { shieldEscape } from "./host/escape";
import { addStyles } from "./host/mount";
import { followNavigation } from "./host/navigation";
import type { Launch } from "./loader/boot";
import { mountSidebar } from "./sidebar";
import { SheetLayer } from "./ui/sheet";
import { ToastLayer } from "./ui/toast";

/** Null while a failure could be hiding one. */
const waiting = computed(() =>
  outage.value ? null : layout.needsYou.value || (layout.problems.value.length ? null : 0),
);

export function start(launch: Launch): void {
  const { signal } = launch;
  addStyles(STYLES, signal);
  shieldEscape(signal);
  followNavigation(signal);
  runClock(signal);
  mountLayers(signal);
  mountSidebar(signal);
  showAlert(waiting, signal);
  reportPresence(signal);
  connect(launch);
}

/** On the body, because the host's sidebar confines whatever is fixed inside it. */
function mountLayers(signal: AbortSignal) {
  const node = document.body.appendChild(document.createElement("div"));
  node.dataset.cockpit = "layers";
  render(<Layers />, node);
  signal.addEventListener("abort", () => {
    render(null, node);
    node.remove();
  });
}

function Layers() {
  const count = waiting.value;
  return (
    <>
      <SheetLayer />
      <ToastLayer />
      <p class="cp-spoken" aria-live="polite">
        {count ? `${count} ${count === 1 ? "session needs" : "sessions need"} you` : ""}
      </p>
    </>
  );
}
