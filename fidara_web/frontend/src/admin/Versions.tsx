import { ChevronRight, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "../controls/buttons";
import { ChangeDialog } from "../controls/ChangeDialog";
import { useLoad } from "../controls/useLoad";
import { formatInstant } from "../format/dates";
import { locale, timezone } from "../state/session";
import { words } from "../words";
import { admin, type Version, type VersionedKind } from "./api";
import { Item } from "./Section";

const text = words.admin;

/** What was replaced or deleted. It loads again whenever `current` changes. */
export function Versions({
  kind,
  current,
  summary,
  onChange,
}: {
  kind: VersionedKind;
  current: unknown;
  summary: (definition: never) => string;
  onChange: () => void;
}) {
  const { value = [] } = useLoad(() => admin.versions(kind), current);
  const [chosen, setChosen] = useState<Version | null>(null);
  if (!value.length) return null;
  return (
    <div class="items">
      <details>
        <summary>
          <ChevronRight aria-hidden />
          {text.versions}
          <span class="muted">{value.length}</span>
        </summary>
        {value.map((version) => (
          <Item
            key={version.ended_at + version.name}
            title={version.name}
            lines={[
              summary(version.definition as never),
              text.ended(version.deleted, formatInstant(version.ended_at, locale.value, timezone.value)),
            ]}
          >
            <IconButton
              icon={Undo2}
              label={text.restoreOne(version.name)}
              onClick={() => setChosen(version)}
            />
          </Item>
        ))}
      </details>
      {chosen && (
        <ChangeDialog
          title={text.restoreOne(chosen.name)}
          action={text.restore}
          anyway={text.anyway.restore}
          onClose={() => setChosen(null)}
          onSubmit={(_, confirm) => admin.save({ ...chosen, kind }, { confirm, new: true }).then(onChange)}
        >
          <p class="muted">{summary(chosen.definition as never)}</p>
        </ChangeDialog>
      )}
    </div>
  );
}
