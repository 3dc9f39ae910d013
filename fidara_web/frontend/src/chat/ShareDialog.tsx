import { Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { problemOf } from "../api/http";
import { api } from "../api/routes";
import { Button } from "../controls/buttons";
import { Dialog } from "../controls/Dialog";
import { TextField } from "../controls/fields";
import { shareLink } from "../host/address";
import { libraryChanged } from "../state/library";
import { notify } from "../state/notices";
import { me } from "../state/session";
import { words } from "../words";

interface ShareProps {
  token: string;
  title?: string;
  hint?: string;
  onClose: () => void;
}

export function ShareDialog({
  token,
  title = words.actions.shareTitle,
  hint = words.actions.shareHint,
  onClose,
}: ShareProps) {
  const [status, setStatus] = useState("");
  const link = shareLink(token, me.value?.app_url);

  async function copy() {
    try {
      await navigator.clipboard.writeText(link);
      setStatus(words.actions.copied);
    } catch {
      setStatus(words.actions.copyByHand);
    }
  }

  async function revoke() {
    try {
      await api.deleteShare(token);
      onClose();
      libraryChanged();
      notify(words.actions.revoked);
    } catch (error) {
      setStatus(problemOf(error));
    }
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <div class="form">
        <p class="muted">{hint}</p>
        <TextField label={words.actions.link} name="link" initial={link} readOnly code />
        <footer>
          <output class="muted">{status}</output>
          <Button onClick={revoke}>{words.actions.revoke}</Button>
          <Button tone="primary" icon={Copy} onClick={copy}>
            {words.actions.copy}
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
