import { messages, plural, t } from "../i18n";

export const text = messages("research", {
  progress: "Progress",
  starting: "Starting",
  states: { running: "In progress", done: "Done", failed: "Not answered" },
  cancel: "Cancel",
  offline: "Progress cannot be fetched just now. Still trying.",
  unanswered: "Not answered",
  sources: "Sources",
  source: (number: number, label: string) => t("Source {number}: {label}", { number, label }),
  madeFrom: "Worked out from",
  code: "Calculation",
  link: {
    title: "Public link",
    hint: "Anyone with the link can read this report and its rows, with no sign-in.",
    lasts: "Expires after",
    days: (count: number) => plural("{count} day", "{count} days", { count }),
    create: "Create link",
    once: "Copy it now: it is not shown again.",
    live: (count: number, until: string) =>
      plural("One link is live, until {until}.", "{count} links are live, the last until {until}.", {
        count,
        until,
      }),
    revoke: "Revoke all",
  },
});
