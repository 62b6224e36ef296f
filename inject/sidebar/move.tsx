import { useEffect, useState } from "preact/hooks";
import { layout } from "../core/board";
import { request } from "../core/connection";
import type { Row } from "../core/protocol";
import { toastFailure } from "../ui/toast";
import { act } from "./actions";
import { NamePicker } from "./name-picker";

export function MoveToTopic({ row }: { row: Row }) {
  const [topics, setTopics] = useState(() => layout.sections.value.flatMap(({ topic }) => topic ?? []));
  useEffect(() => {
    // Older topics go after those already shown, so that none moves.
    const add = (all: string[]) => setTopics((shown) => [...new Set([...shown, ...all])]);
    request<string[]>({ do: "topics" }).then(add, toastFailure);
  }, []);
  const pick = (topic: string | null) => act(row, "move", { topic });
  return <NamePicker label="Find or create a topic" names={topics} current={row.topic} none="No topic" pick={pick} />;
}
