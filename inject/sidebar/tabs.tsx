import { layout, outage, shownState } from "../core/board";
import { settle, useHeld } from "./hold";
import { chosenGroup, query, tab } from "./view";

export function Tabs() {
  const live = layout.tabs.value;
  const groups = useHeld(
    live.map((each) => each.group),
    live.length > 0,
  );
  return (
    <div
      class="cp-tabs"
      onWheel={(event) => {
        event.currentTarget.scrollLeft += event.deltaY;
      }}
    >
      {groups.map((group) => {
        const { state = "ready", counts = "" } = live.find((each) => each.group === group) ?? {};
        const name = group ?? "All";
        const tip = outage.value || counts;
        return (
          <button
            key={group}
            type="button"
            class="cp-tab"
            data-tone={shownState(state)}
            aria-pressed={group === tab.value?.group}
            aria-label={`${name}: ${tip}`}
            title={tip}
            onClick={() => {
              chosenGroup.value = group;
              query.value = "";
              settle();
            }}
          >
            {name}
          </button>
        );
      })}
    </div>
  );
}
