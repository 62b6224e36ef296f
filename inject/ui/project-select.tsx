import type { Signal } from "@preact/signals";
import { layout, rows } from "../core/board";
import { recap } from "../core/shown";
import { hostList } from "../host/projects";

/** The host's projects, without tasks' worktrees. */
const folders = (): string[] =>
  (hostList()?.projects ?? []).map((project) => project.fullPath).filter((path) => !path.includes("/.worktrees/"));

/** That of the open session, or else the first. */
export function likelyFolder(): string {
  const open = rows.get(recap.peek()?.id ?? "")?.peek().repo;
  return folders().find((path) => path === open) ?? folders()[0] ?? "";
}

export function ProjectSelect({ label, folder }: { label: string; folder: Signal<string> }) {
  return (
    <select
      class="cp-field"
      aria-label={label}
      value={folder.value}
      onChange={(event) => (folder.value = event.currentTarget.value)}
    >
      {folders().map((path) => (
        <option key={path} value={path}>
          {layout.repos.value[path]?.name ?? path}
        </option>
      ))}
    </select>
  );
}
