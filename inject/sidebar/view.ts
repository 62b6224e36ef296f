// What this page has chosen to look at.
import { computed, signal } from "@preact/signals";
import { layout } from "../core/board";

const LIST = "cockpit-list";

export const query = signal("");
export const chosenGroup = signal<string | null>(null);
export const showsTopics = signal(localStorage.getItem(LIST) !== "host");

/** The chosen tab, or All if that has gone. */
export const tab = computed(
  () => layout.tabs.value.find((each) => each.group === chosenGroup.value) ?? layout.tabs.value[0],
);

export function showTopics(shown: boolean): void {
  showsTopics.value = shown;
  localStorage.setItem(LIST, shown ? "topics" : "host");
}
