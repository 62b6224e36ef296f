// The right edge: the inbox above the sidecar on a wide screen, and each behind its own handle on a narrow one.
import { CircleHelp, Hand, Inbox as InboxIcon, PanelRightOpen } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { layout, outage } from "../core/board";
import { keepClear } from "../host/clearance";
import { openHostId } from "../host/navigation";
import { Inbox } from "../inbox";
import { useEscape } from "../ui/escape";
import { isSheetOpen } from "../ui/sheet";
import { useMounted } from "../ui/use-mounted";
import { DockTabs } from "./tabs";
import { closeDockSheet, dockTab, followWidth, isDocked, isWide, reviewedUrl, setDocked, sheet } from "./view";

function start(node: HTMLElement, signal: AbortSignal) {
  const closeFromOutside = ({ target }: Event) => {
    const isOurs = target instanceof Element && target.closest('[data-cockpit="layers"]');
    if (!isOurs && !isSheetOpen()) closeDockSheet();
  };
  keepClear(node, signal);
  followWidth(signal);
  signal.addEventListener(
    "abort",
    openHostId.subscribe(() => (reviewedUrl.value = null)),
  );
  addEventListener("pointerdown", closeFromOutside, { capture: true, signal });
}

export function Dock() {
  const ref = useMounted<HTMLDivElement>(start);
  useEscape(ref, closeDockSheet);
  const hasSession = openHostId.value !== null;
  const wide = isWide.value;
  const showsSidecar = wide ? isDocked.value && (hasSession || dockTab.value !== "Session") : sheet.value === "sidecar";
  const showsInbox = wide || sheet.value === "inbox";
  const shape = wide ? (showsSidecar ? "docked" : "floating") : showsSidecar || showsInbox ? "sheet" : "shut";
  useLayoutEffect(() => {
    document.documentElement.toggleAttribute("data-cockpit-docked", shape === "docked");
    return () => document.documentElement.removeAttribute("data-cockpit-docked");
  }, [shape]);
  const show = () => {
    if (!hasSession && dockTab.value === "Session") dockTab.value = "My PRs";
    if (wide) setDocked(true);
    else toggle("sidecar");
  };
  return (
    <div ref={ref} data-cockpit="dock" data-shape={shape}>
      <div class="cp-handles">
        {!(wide && showsSidecar) && (
          <button type="button" class="cp-handle" aria-label="Sidecar" aria-expanded={showsSidecar} onClick={show}>
            <PanelRightOpen />
          </button>
        )}
        {!wide && <InboxHandle />}
      </div>
      <aside class="cp-dock" aria-label="Cockpit">
        <Inbox hidden={!showsInbox} alone={!wide} />
        {showsSidecar && <DockTabs close={() => (wide ? setDocked(false) : closeDockSheet())} />}
      </aside>
    </div>
  );
}

function toggle(part: "inbox" | "sidecar") {
  sheet.value = sheet.value === part ? null : part;
}

function InboxHandle() {
  const count = layout.order.value.length;
  if (!count && !layout.updates.value.length && !outage.value && sheet.value !== "inbox") return null;
  const Icon = outage.value ? CircleHelp : count ? Hand : InboxIcon;
  return (
    <button
      type="button"
      class="cp-handle cp-inbox-handle"
      data-tone={outage.value ? "unknown" : count ? "needs_you" : "ready"}
      aria-label="Needs you"
      aria-description={outage.value || `${count} waiting`}
      aria-expanded={sheet.value === "inbox"}
      onClick={() => toggle("inbox")}
    >
      <Icon />
      {!outage.value && count > 0 && count}
    </button>
  );
}
