import { Inbox, Plus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Button } from "../controls/buttons";
import { ChangeDialog, type Read } from "../controls/ChangeDialog";
import { Empty } from "../controls/states";
import { directionOf } from "../i18n";
import { words } from "../words";

export type Tab = keyof typeof words.admin.tabs;

export function Heading({
  tab,
  add,
  onAdd,
  children,
}: {
  tab: Tab;
  add?: string;
  onAdd?: () => void;
  children?: ComponentChildren;
}) {
  return (
    <header>
      <div>
        <h2>{words.admin.tabs[tab]}</h2>
        <p class="muted">{words.admin.leads[tab]}</p>
      </div>
      {onAdd && (
        <Button tone="primary" icon={Plus} onClick={onAdd}>
          {add}
        </Button>
      )}
      {children}
    </header>
  );
}

export function Items({ tab, children }: { tab: Tab; children: ComponentChildren[] }) {
  return (
    <div class="items">
      {children.length ? children : <Empty icon={Inbox} text={words.admin.empty[tab]} />}
    </div>
  );
}

export function Item({
  title,
  lines,
  children,
}: {
  title: string;
  lines: (string | null)[];
  children?: ComponentChildren;
}) {
  return (
    <div class="item">
      <div>
        <h3 dir={directionOf(title)}>{title}</h3>
        {lines.filter(Boolean).map((line) => (
          <p key={line} class="muted" dir={directionOf(line)}>
            {line}
          </p>
        ))}
      </div>
      {children}
    </div>
  );
}

export function ConfirmRemoval({
  name,
  ...dialog
}: {
  name: string;
  onClose: () => void;
  onSubmit: (read: Read, confirm: boolean) => Promise<unknown>;
}) {
  return (
    <ChangeDialog
      title={words.admin.remove(name)}
      action={words.delete}
      anyway={words.admin.anyway.delete}
      danger
      {...dialog}
    >
      <p class="muted">{words.admin.removeHint}</p>
    </ChangeDialog>
  );
}
