import { TextSearch } from "lucide-preact";
import { useState } from "preact/hooks";
import { RemoteRows } from "./remote-rows";

export function SearchResults({ words }: { words: string }) {
  const [inside, setInside] = useState("");
  if (inside === words) {
    return (
      <section aria-label="In conversations">
        <h2 class="cp-heading">In conversations</h2>
        <RemoteRows
          key="inside"
          once
          command={{ do: "search_conversations", query: words }}
          whenEmpty="No conversation has that."
        />
      </section>
    );
  }
  return (
    <section aria-label="Search results">
      <button type="button" class="cp-shelf" disabled={words.length < 2} onClick={() => setInside(words)}>
        <TextSearch />
        Search inside conversations
      </button>
      <RemoteRows key="names" command={{ do: "search", query: words }} whenEmpty="No name or recent prompt has that." />
    </section>
  );
}
