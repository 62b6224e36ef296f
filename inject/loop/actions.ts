import { request } from "../core/connection";
import { settle } from "../sidebar/hold";

export async function driveLoop(id: string, action: string, accept = false): Promise<void> {
  await request({ do: "loop", fields: { name: id, action, accept } });
  settle();
}
