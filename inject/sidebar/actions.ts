import { request } from "../core/connection";
import type { Row } from "../core/protocol";
import { hostList } from "../host/projects";
import { closeSheet } from "../ui/sheet";
import { settle } from "./hold";

/** Do something to a session, and once it is done show the outcome here and in the host's own header and list. */
export async function act<Result = void>(row: Row, action: string, details: object = {}): Promise<Result> {
  const result = await request<Result>({ do: action, session: row.id, ...details });
  closeSheet();
  settle();
  if (action === "delete" && row.hostId) hostList()?.onSessionDelete(row.hostId);
  else if (action !== "dismiss") hostList()?.onRefresh();
  return result;
}
