import { request } from "../core/connection";
import { openSheet } from "../ui/sheet";
import { SheetForm } from "../ui/sheet-form";

export async function offerWorktreeRemoval(session: string): Promise<void> {
  const tree = await request<{ path: string; branch: string } | null>({ do: "worktree", session, ask: true });
  if (!tree) return;
  openSheet(
    "Remove its worktree too?",
    <SheetForm verb="Remove" submit={() => request({ do: "worktree", session, ask: false })}>
      <p class="cp-sheet-note">
        All in {tree.path} is committed, and the branch {tree.branch} stays. Restoring the session brings it back.
      </p>
    </SheetForm>,
  );
}
