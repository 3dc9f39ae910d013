import { api } from "../api/routes";
import type { Me, Theme } from "../api/types";
import { FormDialog } from "../controls/Dialog";
import { SelectField } from "../controls/fields";
import { formatExact } from "../format/numbers";
import { speak } from "../i18n/load";
import { me } from "../state/session";
import { words } from "../words";

const LOCALES =
  "en-US en-GB en-IN ar-AE cs-CZ da-DK de-DE de-CH es-ES es-MX fi-FI fr-FR fr-CA hi-IN id-ID it-IT ja-JP ko-KR nb-NO nl-NL pl-PL pt-BR pt-PT ru-RU sv-SE tr-TR uk-UA vi-VN zh-CN zh-TW".split(
    " ",
  );

const text = words.preferences;

/** Each is named in its own language, so that it can be found from any other. */
function nameOf(tag: string): string {
  const name = new Intl.DisplayNames(tag, { type: "language", languageDisplay: "standard" }).of(tag);
  return `${name} · ${formatExact("1234.5", 1, tag)}`;
}

export function Preferences({ user, onClose }: { user: Me; onClose: () => void }) {
  const automatic: [string, string] = ["", text.automatic];
  const locales = LOCALES.map((tag): [string, string] => [tag, nameOf(tag)]);
  const zones = Intl.supportedValuesOf("timeZone").map((zone): [string, string] => [
    zone,
    zone.replaceAll("_", " "),
  ]);

  async function save(read: (field: string) => string) {
    const saved = await api.setPreferences({
      theme: read("theme") as Theme,
      locale: read("locale") || null,
      timezone: read("timezone") || null,
    });
    await speak(saved.locale);
    me.value = saved;
  }

  return (
    <FormDialog title={words.shell.preferences} onClose={onClose} onSubmit={save}>
      <SelectField
        label={text.theme}
        name="theme"
        initial={user.preferences.theme}
        options={Object.entries(text.themes)}
      />
      <SelectField
        label={text.locale}
        name="locale"
        initial={user.preferences.locale}
        options={[automatic, ...locales.sort((a, b) => a[1].localeCompare(b[1]))]}
      />
      <SelectField
        label={text.timezone}
        name="timezone"
        hint={text.timezoneHint}
        initial={user.preferences.timezone}
        options={[automatic, ...zones]}
      />
    </FormDialog>
  );
}
