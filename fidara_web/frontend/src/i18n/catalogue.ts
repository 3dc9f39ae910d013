// The form of a language's bundle, which tools/languages.mjs makes from its .po file.

export type Forms = Partial<Record<Intl.LDMLPluralRule, string>>;
export type Bundle = Record<string, string | Forms>;

/** The gettext context of a sentence with placeholders. A plain text adds its place: `screen:chat.close`. */
export const SENTENCES = "screen";

export const keyOf = (context: string, id: string) => `${context}\u0004${id}`;
