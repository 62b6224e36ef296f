import { X } from "lucide-preact";
import { layout } from "../core/board";
import { age } from "../core/clock";
import { request } from "../core/connection";
import type { Update } from "../core/protocol";
import { closeDockSheet } from "../dock/view";
import { HeldMessage } from "../outbox/message";
import { IconButton } from "../ui/button";
import { Fold } from "../ui/fold";
import { toastFailure } from "../ui/toast";
import { visit } from "../ui/visit";

const clear = (updates: Update[]) =>
  request({ do: "clear_news", ids: updates.map(({ id }) => id) }).catch(toastFailure);

export function Updates() {
  const updates = layout.updates.value;
  const news = updates.filter((update) => !update.message);
  if (!updates.length) return null;
  return (
    <Fold name="Updates" count={updates.length}>
      <ul class="cp-updates">
        {updates.map((update) => (
          <Entry key={update.id} update={update} />
        ))}
        {news.length > 1 && (
          <li>
            <button type="button" class="cp-more" onClick={() => clear(news)}>
              Clear all
            </button>
          </li>
        )}
      </ul>
    </Fold>
  );
}

function Entry({ update }: { update: Update }) {
  const open = () => {
    closeDockSheet();
    visit(update.session, update.hostId);
  };
  return (
    <li>
      <button type="button" onClick={open}>
        <b dir="auto">{update.title}</b> <small>{age(update.at)}</small>
        <span dir="auto">{update.text}</span>
      </button>
      {update.message ? (
        <HeldMessage session={update.session} message={update.message} />
      ) : (
        <IconButton icon={X} label="Clear" onClick={() => clear([update])} />
      )}
    </li>
  );
}
