import { effect } from "@preact/signals";
import { Gauge } from "lucide-preact";
import { render } from "preact";
import { epoch, layout, shownState } from "../core/board";
import { keepBeside } from "../host/mount";
import { Health } from "./health";
import { hold } from "./hold";
import { SearchResults } from "./search";
import { Tabs } from "./tabs";
import { Toolbar } from "./toolbar";
import { Topics } from "./topics";
import { query, showsTopics, showTopics } from "./view";

export function mountSidebar(signal: AbortSignal): void {
  const node = document.createElement("nav");
  node.dataset.cockpit = "sidebar";
  node.className = "cp-sidebar";
  node.setAttribute("aria-label", "Sessions by topic");
  const stop = effect(() => {
    node.dataset.list = showsTopics.value ? "topics" : "host";
  });
  render(<Sidebar />, node);
  keepBeside(node, "beforebegin", "sessionList", signal);
  hold.under(node, signal);
  signal.addEventListener("abort", () => {
    stop();
    render(null, node);
  });
}

function Sidebar() {
  if (!showsTopics.value) {
    const state = shownState(layout.needsYou.value ? "needs_you" : "ready");
    return (
      <button type="button" class="cp-return" data-tone={state} onClick={() => showTopics(true)}>
        <Gauge />
        Back to Topics
      </button>
    );
  }
  const words = query.value.trim();
  return (
    <>
      <Tabs />
      <Toolbar />
      <div class="cp-list">{epoch.value > 0 && (words ? <SearchResults words={words} /> : <Topics />)}</div>
      <Health />
    </>
  );
}
