import { Ellipsis, MessagesSquare, Pencil, SearchX, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/routes";
import type { Conversation } from "../api/types";
import { Button } from "../controls/buttons";
import { FormDialog } from "../controls/Dialog";
import { SearchBox, TextField } from "../controls/fields";
import { Menu } from "../controls/Menu";
import { Await, Empty } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { shownDashboard } from "../dashboards/state";
import { ageOf } from "../format/dates";
import { groupBy } from "../format/grouping";
import { directionOf } from "../i18n";
import { conversationId, newChat, openChat } from "../state/chat";
import { libraryChanged, revision } from "../state/library";
import { words } from "../words";

const PAGE = 50;
const text = words.library;

export function History({ onPick }: { onPick: () => void }) {
  const [search, setSearch] = useState("");
  const [pages, setPages] = useState(1);
  const [renaming, setRenaming] = useState<Conversation | null>(null);
  const [deleting, setDeleting] = useState<Conversation | null>(null);
  const loaded = useLoad(async () => {
    const requests = Array.from({ length: pages }, (_, page) =>
      api.conversations(search.trim(), page * PAGE, PAGE),
    );
    return (await Promise.all(requests)).flat();
  }, [search.trim(), pages, revision.value]);

  async function remove(id: string) {
    await api.deleteConversation(id);
    if (conversationId.value === id) newChat();
    libraryChanged();
  }

  const item = (chat: Conversation) => (
    <li key={chat.id}>
      <button
        type="button"
        title={chat.title}
        dir={directionOf(chat.title)}
        aria-current={chat.id === conversationId.value && !shownDashboard.value}
        onClick={() => {
          onPick();
          void openChat(chat.id);
        }}
      >
        {chat.title}
      </button>
      <Menu
        icon={Ellipsis}
        label={text.options(chat.title)}
        items={[
          { label: text.rename, icon: Pencil, act: () => setRenaming(chat) },
          { label: words.delete, icon: Trash2, act: () => setDeleting(chat) },
        ]}
      />
    </li>
  );

  return (
    <>
      <SearchBox
        label={text.search}
        value={search}
        onChange={(typed) => {
          setSearch(typed);
          setPages(1);
        }}
      />
      <div class="saved">
        <Await loaded={loaded}>
          {(chats) => (
            <>
              {chats.length === 0 &&
                (search ? (
                  <Empty icon={SearchX} text={text.noMatch} />
                ) : (
                  <Empty icon={MessagesSquare} text={text.noChats} />
                ))}
              {[...groupBy(chats, (chat) => ageOf(chat.updated_at, new Date()))].map(([age, group]) => (
                <div key={age}>
                  <h2>{text.ages[age]}</h2>
                  <ul>{group.map(item)}</ul>
                </div>
              ))}
              {chats.length === pages * PAGE && (
                <Button tone="quiet" onClick={() => setPages(pages + 1)}>
                  {text.more}
                </Button>
              )}
            </>
          )}
        </Await>
      </div>
      {renaming && (
        <FormDialog
          title={text.renameTitle}
          onClose={() => setRenaming(null)}
          onSubmit={(read) => api.rename(renaming.id, read("title")).then(libraryChanged)}
        >
          <TextField label={text.name} name="title" initial={renaming.title} maxLength={200} required />
        </FormDialog>
      )}
      {deleting && (
        <FormDialog
          title={text.deleteTitle}
          action={words.delete}
          danger
          onClose={() => setDeleting(null)}
          onSubmit={() => remove(deleting.id)}
        >
          <p class="muted">{text.deleteHint(deleting.title)}</p>
        </FormDialog>
      )}
    </>
  );
}
