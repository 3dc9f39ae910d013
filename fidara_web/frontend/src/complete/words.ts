import { messages, plural } from "../i18n";

export const text = messages("complete", {
  list: "Suggested questions",
  count: (count: number) =>
    plural(
      "{count} suggestion. Use the arrow keys to pick it.",
      "{count} suggestions. Use the arrow keys to pick one.",
      { count },
    ),
});
