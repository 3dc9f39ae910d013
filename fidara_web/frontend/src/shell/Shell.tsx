import { CloudOff, Lock, MessageSquareText, RotateCw, X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { expired, token } from "../api/token";
import { focusComposer } from "../chat/Composer";
import { Button, IconButton } from "../controls/buttons";
import { Empty, Skeleton } from "../controls/states";
import { address } from "../host/address";
import { announcement, toast } from "../state/notices";
import { branding, me } from "../state/session";
import { awaitingToken, panelOpen, signIn, signInProblem } from "../state/start";
import { UnreadMark, withUnread } from "../watch/entries";
import { words } from "../words";
import { Workspace } from "./Workspace";

function SignedOut() {
  if (expired.value)
    return <Empty icon={Lock} title={words.session.expiredTitle} text={words.session.expired} />;
  if (!token.value && !awaitingToken.value)
    return <Empty icon={Lock} title={words.session.missingTitle} text={words.session.missing} />;
  if (!signInProblem.value) return <Skeleton />;
  return (
    <Empty icon={CloudOff} title={words.session.failedTitle} text={signInProblem.value}>
      <Button icon={RotateCw} onClick={signIn}>
        {words.retry}
      </Button>
    </Empty>
  );
}

export function Shell() {
  const [user, open, name] = [me.value, panelOpen.value, branding.value.product_name];
  const bubble = useRef<HTMLButtonElement>(null);

  function toggle(next: boolean, cause?: MouseEvent) {
    panelOpen.value = next;
    if (next) focusComposer(cause);
    else requestAnimationFrame(() => bubble.current?.focus());
  }

  useEffect(() => {
    const onKeyDown = ({ key }: KeyboardEvent) => key === "Escape" && address.closable && toggle(false);
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  const closer = address.closable && (
    <IconButton icon={X} label={words.shell.close} onClick={() => toggle(false)} />
  );
  // The host's script gives the frame the panel's shape. Without it, the panel floats within the frame.
  const layout =
    address.scripted || address.shell !== "launcher" ? "fill" : address.centered ? "centered" : "corner";
  return (
    <div class="shell" data-layout={layout} data-shell={address.shell}>
      {!open && (
        <button
          ref={bubble}
          type="button"
          class="bubble"
          aria-label={withUnread(words.shell.open(name))}
          onClick={(event) => toggle(true, event)}
        >
          <MessageSquareText aria-hidden />
          <UnreadMark />
        </button>
      )}
      <div class="panel" inert={!open}>
        {user && !signInProblem.value ? (
          <Workspace key={user.user_id} user={user} closer={closer} />
        ) : (
          <main>
            <div class="topbar">
              <h1>{name}</h1>
              {closer}
            </div>
            <div class="signed-out" aria-live="polite">
              <SignedOut />
            </div>
          </main>
        )}
        <output class="toast">{toast}</output>
        <output class="unseen">{announcement}</output>
      </div>
    </div>
  );
}
