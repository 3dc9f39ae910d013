export const text = {
  progress: "Progress",
  starting: "Starting",
  states: { running: "In progress", done: "Done", failed: "Not answered" },
  cancel: "Cancel",
  offline: "Progress cannot be fetched just now. Still trying.",
  unanswered: "Not answered",
  sources: "Sources",
  source: (number: number, label: string) => `Source ${number}: ${label}`,
  madeFrom: "Worked out from",
  code: "Calculation",
  link: {
    title: "Public link",
    hint: "Anyone with the link can read this report and its rows, with no sign-in.",
    lasts: "Expires after",
    days: (count: number) => (count === 1 ? "1 day" : `${count} days`),
    create: "Create link",
    once: "Copy it now: it is not shown again.",
    live: (count: number, until: string) =>
      count === 1 ? `One link is live, until ${until}.` : `${count} links are live, the last until ${until}.`,
    revoke: "Revoke all",
  },
};
