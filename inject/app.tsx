// Everything that Cockpit adds to the page. Each part takes the signal that undoes it.

import { computed } from "@preact/signals";
import { followAlerts } from "./alerts";
import { mountBadge } from "./badge";
import { layout, outage } from "./core/board";
import { runClock } from "./core/clock";
import { connect } from "./core/connection";
import { reportPresence } from "./core/presence";
import { followOpenSession } from "./core/shown";
import { Dock } from "./dock";
import { showAlert } from "./host/alert";
import { shieldEscape } from "./host/escape";
import { addStyles } from "./host/mount";
import { followNavigation } from "./host/navigation";
import type { Launch } from "./loader/boot";
import { mountLoopThread } from "./loop/thread";
import { guardSends } from "./outbox/guard";
import { mountOutboxStrip } from "./outbox/strip";
import { mountSidebar } from "./sidebar";
import { mountPart } from "./ui/part";
import { SheetLayer } from "./ui/sheet";
import { ToastLayer } from "./ui/toast";

/** Null while a failure could be hiding one. */
const waiting = computed(() =>
  outage.value ? null : layout.needsYou.value + layout.unowned.value || (layout.problems.value.length ? null : 0),
);

export function start(launch: Launch): void {
  const { signal } = launch;
  addStyles(STYLES, signal);
  shieldEscape(signal);
  followNavigation(signal);
  runClock(signal);
  mountLayers(signal);
  mountSidebar(signal);
  mountBadge(signal);
  mountOutboxStrip(signal);
  followOpenSession(signal);
  guardSends(signal);
  mountLoopThread(signal);
  followAlerts(signal);
  showAlert(waiting, signal);
  reportPresence(signal);
  connect(launch);
}

/** On the body, because the host's sidebar confines whatever is fixed inside it. */
function mountLayers(signal: AbortSignal) {
  document.body.append(mountPart("layers", <Layers />, signal));
}

function Layers() {
  const count = waiting.value;
  return (
    <>
      <Dock />
      <SheetLayer />
      <ToastLayer />
      <p class="cp-spoken" aria-live="polite">
        {count ? `${count} ${count === 1 ? "session needs" : "sessions need"} you` : ""}
      </p>
    </>
  );
}
