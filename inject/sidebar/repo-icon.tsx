import type { Repo } from "../core/protocol";

export function RepoIcon({ repo }: { repo: Repo | undefined }) {
  return (
    <span class="cp-repo" aria-hidden="true" data-initials={repo?.initials} style={{ "--cp-hue": repo?.hue ?? 0 }} />
  );
}
