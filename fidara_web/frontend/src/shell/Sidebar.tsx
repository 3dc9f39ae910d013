import { Link, Pencil, Settings2, ShieldCheck, SquarePen, Star, StarOff, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/routes";
import type { Favorite, Me } from "../api/types";
import { focusComposer } from "../chat/Composer";
import { ShareDialog } from "../chat/ShareDialog";
import { Button, Choice, IconButton, namesOf } from "../controls/buttons";
import { FormDialog } from "../controls/Dialog";
import { TextField } from "../controls/fields";
import { Await, Empty } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { DashboardList } from "../dashboards/entries";
import { PinnedPlaces } from "../guide/Places";
import { directionOf } from "../i18n";
import { newChat } from "../state/chat";
import { favorites, removeFavorite, renameFavorite, revision } from "../state/library";
import { runFavorite } from "../state/turns";
import { InboxButton } from "../watch/entries";
import { words } from "../words";
import { History } from "./History";
import { Logo } from "./Logo";
import { Preferences } from "./Preferences";

const text = words.library;

function Favorites({ onPick }: { onPick: () => void }) {
  const [renaming, setRenaming] = useState<Favorite | null>(null);
  return (
    <div class="saved">
      {favorites.value.length === 0 && <Empty icon={Star} text={text.noFavorites} />}
      <ul>
        {favorites.value.map((favorite) => (
          <li key={favorite.id}>
            <button
              type="button"
              title={favorite.title}
              dir={directionOf(favorite.title)}
              onClick={() => {
                onPick();
                void runFavorite(favorite);
              }}
            >
              {favorite.title}
            </button>
            <IconButton
              icon={Pencil}
              label={text.renameOne(favorite.title)}
              onClick={() => setRenaming(favorite)}
            />
            <IconButton
              icon={StarOff}
              label={text.remove(favorite.title)}
              onClick={() => removeFavorite(favorite.id)}
            />
          </li>
        ))}
      </ul>
      <PinnedPlaces onPick={onPick} />
      {renaming && (
        <FormDialog
          title={text.renameFavorite}
          action={words.save}
          onClose={() => setRenaming(null)}
          onSubmit={(read) => renameFavorite(renaming.id, read("title"))}
        >
          <TextField label={text.name} name="title" initial={renaming.title} maxLength={200} required />
        </FormDialog>
      )}
    </div>
  );
}

function Links() {
  const [shown, setShown] = useState<string | null>(null);
  return (
    <div class="saved">
      <Await loaded={useLoad(api.shares, revision.value)}>
        {(shares) =>
          shares.length === 0 ? (
            <Empty icon={Link} text={text.noLinks} />
          ) : (
            <ul>
              {shares.map(({ token, question }) => (
                <li key={token}>
                  <button
                    type="button"
                    title={question}
                    dir={directionOf(question)}
                    onClick={() => setShown(token)}
                  >
                    {question}
                  </button>
                </li>
              ))}
            </ul>
          )
        }
      </Await>
      {shown && <ShareDialog token={shown} onClose={() => setShown(null)} />}
    </div>
  );
}

interface SidebarProps {
  user: Me;
  onShow: (page: "chat" | "admin") => void;
  /** Given where the sidebar is a drawer. */
  onClose?: () => void;
}

export function Sidebar({ user, onShow, onClose }: SidebarProps) {
  const [tab, setTab] = useState<keyof typeof text.tabs>("chats");
  const [editing, setEditing] = useState(false);
  const showChat = () => onShow("chat");
  return (
    <nav class="sidebar" aria-label={words.shell.menu}>
      <div class="topbar">
        <Logo />
        <strong>{user.product_name}</strong>
        {onClose && <IconButton icon={X} label={words.shell.closeMenu} onClick={onClose} />}
      </div>
      <Button
        icon={SquarePen}
        onClick={(event) => {
          newChat();
          showChat();
          focusComposer(event);
        }}
      >
        {words.shell.newChat}
      </Button>
      <InboxButton />
      <DashboardList onPick={onClose} />
      <Choice
        label={text.sections}
        names={namesOf(text.tabs)}
        labels={text.tabs}
        value={tab}
        onChange={setTab}
      />
      {tab === "chats" && <History onPick={showChat} />}
      {tab === "favorites" && <Favorites onPick={showChat} />}
      {tab === "links" && <Links />}
      <div class="account">
        <span class="avatar" aria-hidden>
          {[...(user.display_name || user.user_id)][0]}
        </span>
        <span class="name">{user.display_name || user.user_id}</span>
        {user.is_admin && (
          <IconButton icon={ShieldCheck} label={words.shell.admin} onClick={() => onShow("admin")} />
        )}
        <IconButton icon={Settings2} label={words.shell.preferences} onClick={() => setEditing(true)} />
      </div>
      {editing && <Preferences user={user} onClose={() => setEditing(false)} />}
    </nav>
  );
}
