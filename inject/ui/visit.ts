import { request } from "../core/connection";
import { openSession } from "../host/navigation";
import { toastFailure } from "./toast";

/** Open a session in the host's chat, also one that the host has not listed yet. */
export function visit(session: string, hostId: string | null): void {
  if (hostId) openSession(hostId);
  else request<string>({ do: "locate", session }).then(openSession, toastFailure);
}
