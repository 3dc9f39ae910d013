import { ArrowLeft, PanelLeft, SquarePen } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { expired } from "../api/token";
import type { Me } from "../api/types";
import { focusComposer } from "../chat/Composer";
import { Thread } from "../chat/Thread";
import { IconButton } from "../controls/buttons";
import { Await, Notice } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { BackToDashboard, DashboardPage } from "../dashboards/entries";
import { showDashboard, shownDashboard } from "../dashboards/state";
import { address } from "../host/address";
import { SheetPanel } from "../sheets/Panel";
import { shown } from "../sheets/state";
import { newChat } from "../state/chat";
import { InboxButton } from "../watch/entries";
import { Inbox } from "../watch/Inbox";
import { words } from "../words";
import { Sidebar } from "./Sidebar";

const roomy = matchMedia("(min-width: 900px)");

function useRoomForSidebar(): boolean {
  const [room, setRoom] = useState(roomy.matches);
  useEffect(() => {
    const measure = () => setRoom(roomy.matches);
    roomy.addEventListener("change", measure);
    measure();
    return () => roomy.removeEventListener("change", measure);
  }, []);
  return room && address.shell === "full";
}

function AdminPage() {
  return <Await loaded={useLoad(() => import("../admin/Admin"))}>{({ Admin }) => <Admin />}</Await>;
}

/** The signed-in screen: the sidebar, or a drawer where there is no room, beside the chat or the admin pages. */
export function Workspace({ user, closer }: { user: Me; closer: ComponentChildren }) {
  const board = shownDashboard.value;
  const file = board ? null : shown.value;
  const beside = useRoomForSidebar() && !file;
  const root = useRef<HTMLDivElement>(null);
  const [page, setPage] = useState<"chat" | "admin">("chat");
  const [drawer, setDrawer] = useState(false);
  const covered = drawer && !beside;
  const admin = page === "admin" && user.is_admin && !board;

  // The chat, not the admin pages, is what lies behind a dashboard.
  useEffect(() => {
    if (board) setPage("chat");
  }, [board]);

  function toggleDrawer(open: boolean) {
    setDrawer(open);
    if (beside) return;
    const target = open ? ".sidebar button" : "main .topbar button";
    requestAnimationFrame(() => root.current?.querySelector<HTMLElement>(target)?.focus());
  }

  function show(next: typeof page) {
    setPage(next);
    showDashboard(null);
    toggleDrawer(false);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!covered || event.key !== "Escape") return;
    event.stopPropagation();
    toggleDrawer(false);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears Escape from the controls within
    <div class={covered ? "workspace covered" : "workspace"} ref={root} onKeyDown={onKeyDown}>
      {(beside || drawer) && (
        <Sidebar user={user} onShow={show} onClose={beside ? undefined : () => toggleDrawer(false)} />
      )}
      {covered && <div class="scrim" aria-hidden onClick={() => toggleDrawer(false)} />}
      <main inert={covered}>
        <div class={beside && !admin ? "unseen" : "topbar"}>
          {!beside && (
            <IconButton icon={PanelLeft} label={words.shell.menu} onClick={() => toggleDrawer(true)} />
          )}
          {admin && (
            <IconButton
              icon={ArrowLeft}
              label={words.shell.back}
              onClick={() => {
                setPage("chat");
                focusComposer();
              }}
            />
          )}
          <h1>{admin ? words.shell.admin : user.product_name}</h1>
          {!beside && <InboxButton compact />}
          {!beside && !admin && (
            <IconButton
              icon={SquarePen}
              label={words.shell.newChat}
              onClick={(event) => {
                newChat();
                setPage("chat");
                showDashboard(null);
                focusComposer(event);
              }}
            />
          )}
          {closer}
        </div>
        {(admin || board) && expired.value && (
          <Notice tone="locked" title={words.session.expiredTitle} text={words.session.expired} alert />
        )}
        {board && <DashboardPage key={board} id={board} />}
        {admin && <AdminPage />}
        {!board && !admin && <BackToDashboard />}
        {!board && !admin && <Thread user={user} />}
      </main>
      <Inbox onPick={() => show("chat")} />
      {file && !admin && <SheetPanel key={file.file_id} file={file} />}
    </div>
  );
}
