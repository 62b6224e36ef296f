import { useSignal } from "@preact/signals";
import { layout } from "../core/board";
import { hostList, type Project } from "../host/projects";
import { Field, submitting } from "../ui/field";
import { Choice, closeSheet, openSheet } from "../ui/sheet";
import { toast } from "../ui/toast";
import { RepoIcon } from "./repo-icon";
import { showTopics, tab } from "./view";

const SHORT_LIST = 6;

function start(project: Project | undefined) {
  if (!project) return;
  closeSheet();
  hostList()?.onNewSession(project);
}

export async function startSession(button: Element): Promise<void> {
  while (hostList()?.isLoading) await new Promise(requestAnimationFrame);
  const projects = hostList()?.projects ?? [];
  if (!projects.length) {
    showTopics(false);
    toast("Choose or add a project in CloudCLI's list.");
  } else if (projects.length === 1) start(projects[0]);
  else openSheet("New session in", <Projects projects={projects} />, button);
}

function Projects({ projects }: { projects: Project[] }) {
  const typed = useSignal("");
  const repos = layout.repos.value;
  const isInTab = (project: Project) => Number(repos[project.fullPath]?.group === tab.value?.group);
  const matches = projects
    .filter((project) => `${project.displayName} ${project.fullPath}`.toLowerCase().includes(typed.value.toLowerCase()))
    .sort((a, b) => isInTab(b) - isInTab(a) || a.displayName.localeCompare(b.displayName));
  return (
    <form onSubmit={submitting(() => start(matches[0]))}>
      {projects.length > SHORT_LIST && <Field label="Find a project" text={typed} />}
      <div class="cp-choices">
        {matches.map((project) => (
          <Choice key={project.fullPath} onClick={() => start(project)}>
            <RepoIcon repo={repos[project.fullPath]} />
            <span>{project.displayName}</span>
            <small title={project.fullPath}>{project.fullPath.split("/").at(-2)}</small>
          </Choice>
        ))}
      </div>
    </form>
  );
}
