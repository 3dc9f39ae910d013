import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { hasStatus } from "../api/http";
import { words } from "../words";
import { FormDialog } from "./Dialog";

export type Read = (field: string) => string;

/** A form whose change the server may first warn of. Sending it again, unedited, confirms it. */
export function ChangeDialog({
  action = words.save,
  anyway = words.admin.anyway.save,
  onSubmit,
  children,
  ...dialog
}: {
  title: string;
  action?: string;
  /** The action's name once the server has warned of it. */
  anyway?: string;
  danger?: boolean;
  onClose: () => void;
  onSubmit: (read: Read, confirm: boolean) => Promise<unknown>;
  children: ComponentChildren;
}) {
  const [warned, setWarned] = useState(false);
  const send = (read: Read) =>
    onSubmit(read, warned).catch((error) => {
      setWarned(hasStatus(error, 409));
      throw error;
    });
  return (
    <FormDialog
      {...dialog}
      action={warned ? anyway : action}
      danger={dialog.danger || warned}
      onSubmit={send}
    >
      <div class="change" onInput={() => setWarned(false)}>
        {children}
      </div>
    </FormDialog>
  );
}
