// What stands in for content that is loading, absent or broken.
import { CircleAlert, Info, Lock, type LucideIcon, RotateCw } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { problemOf } from "../api/http";
import { expired } from "../api/token";
import { directionOf } from "../i18n";
import { words } from "../words";
import { Button } from "./buttons";
import type { Loaded } from "./useLoad";

const ICONS = { error: CircleAlert, info: Info, locked: Lock };

interface NoticeProps {
  tone: keyof typeof ICONS;
  title?: string;
  text: string;
  alert?: boolean;
  action?: string;
  onAct?: () => void;
}

export function Notice({ tone, title, text, alert, action = words.retry, onAct }: NoticeProps) {
  const Icon = ICONS[tone];
  const button = onAct && (
    <Button icon={RotateCw} onClick={onAct}>
      {action}
    </Button>
  );
  // An expired session fails every request, and has one notice of its own.
  if (expired.value && text === words.session.expiredTitle) return <div>{button}</div>;
  return (
    <div class={`notice ${tone}`} role={alert ? "alert" : undefined}>
      <Icon aria-hidden />
      <p dir={directionOf(text)}>
        {title && <strong>{title}</strong>}
        {text}
      </p>
      {button}
    </div>
  );
}

export function Empty({
  icon: Icon,
  title,
  text,
  children,
}: {
  icon: LucideIcon;
  title?: string;
  text: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="empty">
      <Icon aria-hidden />
      {title && <h2>{title}</h2>}
      <p>{text}</p>
      {children}
    </div>
  );
}

export function Skeleton() {
  return (
    <div class="skeleton" role="progressbar" aria-label={words.loading}>
      <i />
      <i />
      <i />
    </div>
  );
}

export function Await<Value>({
  loaded,
  children,
}: {
  loaded: Loaded<Value>;
  children: (value: Value) => ComponentChildren;
}) {
  if (loaded.error) return <Notice tone="error" text={problemOf(loaded.error)} onAct={loaded.reload} alert />;
  return <>{loaded.value === undefined ? <Skeleton /> : children(loaded.value)}</>;
}

/** Keeps one answer that cannot be drawn from taking the conversation with it. */
export function Contained({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary(reportError);
  return <>{error ? <Notice tone="error" text={words.problems.notShown} /> : children}</>;
}
