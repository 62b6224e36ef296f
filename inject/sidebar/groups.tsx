import { layout } from "../core/board";
import { request } from "../core/connection";
import type { Repo } from "../core/protocol";
import { Button } from "../ui/button";
import { Choice, closeSheet, openSheet } from "../ui/sheet";
import { settle } from "./hold";
import { NamePicker } from "./name-picker";
import { RepoIcon } from "./repo-icon";

export function openGroups(): void {
  openSheet("Group repositories", <Groups />);
}

function Groups() {
  const repos = Object.entries(layout.repos.value).sort(([, a], [, b]) => a.name.localeCompare(b.name));
  return (
    <>
      <p class="cp-sheet-note">Each group is one tab. Sessions keep their topics.</p>
      <div class="cp-choices">
        {repos.map(([path, repo]) => (
          <Choice key={path} onClick={() => openSheet(`Group for ${repo.name}`, <GroupFor path={path} repo={repo} />)}>
            <RepoIcon repo={repo} />
            <span>{repo.name}</span>
            <small>{repo.group === repo.name ? "" : repo.group}</small>
          </Choice>
        ))}
      </div>
      <div class="cp-buttons">
        <Button onClick={closeSheet}>Done</Button>
      </div>
    </>
  );
}

function GroupFor({ path, repo }: { path: string; repo: Repo }) {
  const groups = new Set(Object.values(layout.repos.value).map((each) => each.group));
  groups.delete(repo.name);
  const pick = async (group: string | null) => {
    await request({ do: "group", repo: path, group });
    settle();
    openGroups();
    return undefined;
  };
  const current = repo.group === repo.name ? null : repo.group;
  return (
    <NamePicker
      label="Find or create a group"
      names={[...groups].sort()}
      current={current}
      none="A tab of its own"
      pick={pick}
    />
  );
}
