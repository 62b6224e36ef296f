import { FolderTree, GitBranchPlus, List, Repeat, Search, SlidersHorizontal, SquarePen, Tags, X } from "lucide-preact";
import { useRef } from "preact/hooks";
import { AlertsChoice } from "../alerts";
import { LoopForm } from "../loop/form";
import { IconButton } from "../ui/button";
import { useEscape } from "../ui/escape";
import { Choice, closeSheet, openSheet } from "../ui/sheet";
import { openFileMany } from "./file-many";
import { openGroups } from "./groups";
import { startSession } from "./new-session";
import { NewTask } from "./new-task";
import { query, showTopics } from "./view";

function clear() {
  query.value = "";
}

export function Toolbar() {
  const box = useRef<HTMLDivElement>(null);
  useEscape(box, clear);
  return (
    <div class="cp-toolbar">
      <div class="cp-search" ref={box}>
        <Search />
        <input
          type="search"
          aria-label="Search sessions"
          placeholder="Search"
          maxLength={200}
          autocomplete="off"
          autocapitalize="off"
          value={query.value}
          onInput={(event) => {
            query.value = event.currentTarget.value;
          }}
        />
        {query.value && <IconButton icon={X} label="Clear search" onClick={clear} />}
      </div>
      <IconButton icon={SquarePen} label="New session" onClick={(event) => startSession(event.currentTarget)} />
      <IconButton
        icon={GitBranchPlus}
        label="New task"
        onClick={(event) => openSheet("New task", <NewTask />, event.currentTarget)}
      />
      <IconButton
        icon={SlidersHorizontal}
        label="List options"
        onClick={(event) => openSheet("List options", <Options />, event.currentTarget)}
      />
    </div>
  );
}

function Options() {
  const useHostList = () => {
    closeSheet();
    showTopics(false);
  };
  return (
    <>
      <Choice icon={Repeat} onClick={() => openSheet("New loop", <LoopForm />)}>
        New loop
      </Choice>
      <AlertsChoice />
      <Choice icon={Tags} onClick={() => openFileMany()}>
        File sessions
      </Choice>
      <Choice icon={FolderTree} onClick={openGroups}>
        Group repositories
      </Choice>
      <Choice icon={List} onClick={useHostList}>
        Use CloudCLI's list
      </Choice>
    </>
  );
}
