import { request } from "../core/connection";
import { hostList } from "../host/projects";
import { closeSheet } from "../ui/sheet";
import { toast } from "../ui/toast";
import { settle } from "./hold";
import { offerWorktreeRemoval } from "./spare-worktree";

interface Session {
  id: string;
  hostId?: string | null;
}

/** Do something to a session, and once it is done show the outcome here and in the host's own header and list. */
export async function act<Result = void>(session: Session, action: string, details: object = {}): Promise<Result> {
  const result = await request<Result>({ do: action, session: session.id, ...details });
  closeSheet();
  settle();
  if (action === "delete" && session.hostId) hostList()?.onSessionDelete(session.hostId);
  else if (action !== "dismiss") hostList()?.onRefresh();
  return result;
}

export async function dismiss(id: string, keys: string[]): Promise<void> {
  await act({ id }, "dismiss", { keys });
  toast("Dismissed", () => act({ id }, "dismiss", { keys, undo: true }));
}

export async function archive(id: string): Promise<void> {
  await act({ id }, "archive");
  toast("Archived", () => act({ id }, "restore"));
  offerWorktreeRemoval(id).catch(() => {}); // it is only an offer
}
