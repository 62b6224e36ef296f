import { request } from "../core/connection";
import { Button } from "../ui/button";
import { openSheet } from "../ui/sheet";
import { SheetForm } from "../ui/sheet-form";
import { WorkButton } from "../ui/work-button";
import { goToBriefed } from "./frame";

export interface PullRow {
  url: string;
  repo: string;
  number: number;
  title: string;
  state: string;
  group: "needs_you" | "ready" | "waiting";
  why: string;
  head: string;
  base: string;
  can_merge: boolean;
}

export function AddressButton({ pull }: { pull: PullRow }) {
  return <WorkButton work={() => goToBriefed({ do: "address", url: pull.url })}>Address</WorkButton>;
}

export function MergeButton({ pull: { url, repo, number, head, base, title } }: { pull: PullRow }) {
  const form = (
    <SheetForm verb={`Merge ${head.slice(0, 7)}`} submit={() => request({ do: "merge", url, head })}>
      <p class="cp-sheet-note">
        “{title}” goes into {base}, unless its head has moved from {head.slice(0, 7)}.
      </p>
    </SheetForm>
  );
  return (
    <Button primary onClick={(event) => openSheet(`Merge ${repo}#${number}?`, form, event.currentTarget)}>
      Merge
    </Button>
  );
}
