import { PanelRightClose } from "lucide-preact";
import { OnCall } from "../panels/oncall";
import { MyPulls } from "../panels/prs";
import { Review } from "../panels/review";
import { Sidecar } from "../sidecar";
import { IconButton } from "../ui/button";
import { type DockTab, dockTab, reviewedUrl } from "./view";

const TABS = { Session: Sidecar, Review, "My PRs": MyPulls, "On call": OnCall };

export function DockTabs({ close }: { close(): void }) {
  const Shown = TABS[dockTab.value];
  const choose = (name: DockTab) => {
    dockTab.value = name;
    reviewedUrl.value = null;
  };
  return (
    <>
      <nav class="cp-dock-tabs" aria-label="Panels">
        {(Object.keys(TABS) as DockTab[]).map((name) => (
          <button key={name} type="button" aria-pressed={name === dockTab.value} onClick={() => choose(name)}>
            {name}
          </button>
        ))}
        <IconButton icon={PanelRightClose} label="Hide the sidecar" onClick={close} />
      </nav>
      <Shown />
    </>
  );
}
