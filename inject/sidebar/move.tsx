import { useEffect, useState } from "preact/hooks";
import { layout } from "../core/board";
import { type Command, request } from "../core/connection";
import { hostList } from "../host/projects";
import { closeSheet } from "../ui/sheet";
import { toast, toastFailure } from "../ui/toast";
import { settle } from "./hold";
import { NamePicker } from "./name-picker";

interface TopicPickerProps {
  /** Which sessions move: the server's `move` or `rename_topic`, without the topic. */
  command: Command;
  current: string | null;
  label?: string;
  none?: string;
}

function showOutcome() {
  settle();
  hostList()?.onRefresh();
}

export function TopicPicker({ command, current, label = "Find or create a topic", none }: TopicPickerProps) {
  const [topics, setTopics] = useState(() => layout.sections.value.flatMap(({ topic }) => topic ?? []));
  useEffect(() => {
    // Older topics go after those already shown, so that none moves.
    const add = (all: string[]) => setTopics((shown) => [...new Set([...shown, ...all])]);
    request<string[]>({ do: "topics" }).then(add, toastFailure);
  }, []);
  const pick = async (topic: string | null, force?: boolean) => {
    const { nearMiss, undo, moved } = await request<{ nearMiss?: string; undo: string; moved: number }>({
      ...command,
      topic,
      force,
    });
    if (nearMiss) return nearMiss;
    closeSheet();
    showOutcome();
    const words = `Moved ${moved} ${moved === 1 ? "session" : "sessions"}`;
    toast(words, () => request({ do: "undo_refiling", id: undo }).then(showOutcome));
    return undefined;
  };
  return <NamePicker label={label} names={topics} current={current} none={none} pick={pick} />;
}
