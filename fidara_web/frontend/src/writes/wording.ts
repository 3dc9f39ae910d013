import { messages, plural, t } from "../i18n";

export const text = messages("changes", {
  heading: {
    create: (label: string) => t("New: {label}", { label }),
    update: (label: string) => t("Change: {label}", { label }),
  },
  undoOf: (heading: string) => t("Undo · {heading}", { heading }),
  rows: (count: number) => plural("{count} row", "{count} rows", { count }),
  states: {
    held: "Not saved yet",
    expired: "Expired",
    revoked: "Discarded",
    applying: "Saving",
    stopped: "Stopped",
    done: "Done",
  },
  partlySaved: "Partly saved",
  /** The state of one row of a change. */
  rowStates: {
    ready: "Ready",
    invalid: "Not accepted",
    unchanged: "No change",
    repeat: "Held back",
    skipped: "Skipped",
    changed: "Changed meanwhile",
    sending: "Saving",
    written: "Saved",
    failed: "Turned down",
    in_doubt: "In doubt",
    disputed: "Disputed",
  },
  confirmed: {
    read_back: "Saved, and read back from the app.",
    app: "The app says that it is saved. It could not be read back.",
  },
  rulesVerified: "The app checked this against all its rules.",
  rulesPartly: "The app could check only some of its rules, so it may still turn this down.",
  linesUntried:
    "The app checked the new record. It cannot check the lines until that is saved, so it may still turn one down.",
  mendLines: "Edit or skip the lines that are not accepted. Then all of it can be applied.",
  /** The lines of a document, such as an order. */
  withLines: (count: number) => plural("With {count} line", "With {count} lines", { count }),
  twinRecord: {
    name: "Already in the app, going by its name:",
    email: "Already in the app, going by its e-mail:",
    phone: "Already in the app, going by its phone:",
  },
  twinRow: {
    name: (row: string) => t("Like row {row}, going by its name:", { row }),
    email: (row: string) => t("Like row {row}, going by its e-mail:", { row }),
    phone: (row: string) => t("Like row {row}, going by its phone:", { row }),
  },
  said: {
    unnamed: (key: string) => t("record #{key}", { key }),
    waits: "Nothing is saved until you press Apply.",
    restWaits: "Nothing more is saved until you press Apply.",
    saving: "Saving…",
    saved: "Saved.",
    nothing: "Nothing was saved.",
    inDoubt: "This was sent, but it is not certain that it was saved as shown.",
    replaced: "A later check of the file has replaced this one.",
    undone: "Undone. The earlier values are back.",
    undoWaits: "The change was saved, and its undo is ready.",
    /** Ends a list such as "3 rows saved, 1 row skipped". */
    tally: (outcomes: string) => t("{outcomes}.", { outcomes }),
    undoTally: (outcomes: string) => t("The undo: {outcomes}.", { outcomes }),
    updated: (count: number) =>
      plural("{count} existing record updated.", "{count} existing records updated.", { count }),
    document: (name: string, saved: number, count: number) =>
      saved === count
        ? plural("Saved {name} with {count} line.", "Saved {name} with {count} lines.", { name, count })
        : plural(
            "Saved {name} with {saved} of its {count} line.",
            "Saved {name} with {saved} of its {count} lines.",
            { name, saved, count },
          ),
    linesInDoubt: (count: number) =>
      plural(
        "{count} line may have been saved, and will not be sent again.",
        "{count} lines may have been saved, and will not be sent again.",
        { count },
      ),
    linesUnsaved: (count: number) =>
      plural("{count} line is not saved.", "{count} lines are not saved.", { count }),
    parentInDoubt: (label: string) =>
      t("It is not certain that the new record ({label}) was saved as shown, so no line was sent.", {
        label,
      }),
    rows: {
      written: (count: number) => plural("{count} row saved", "{count} rows saved", { count }),
      ready: (count: number) => plural("{count} row ready", "{count} rows ready", { count }),
      invalid: (count: number) => plural("{count} row not accepted", "{count} rows not accepted", { count }),
      unchanged: (count: number) =>
        plural("{count} row already up to date", "{count} rows already up to date", { count }),
      repeat: (count: number) => plural("{count} row held back", "{count} rows held back", { count }),
      skipped: (count: number) => plural("{count} row skipped", "{count} rows skipped", { count }),
      changed: (count: number) =>
        plural("{count} row changed meanwhile", "{count} rows changed meanwhile", { count }),
      sending: (count: number) => plural("{count} row being saved", "{count} rows being saved", { count }),
      failed: (count: number) => plural("{count} row turned down", "{count} rows turned down", { count }),
      in_doubt: (count: number) => plural("{count} row in doubt", "{count} rows in doubt", { count }),
      disputed: (count: number) => plural("{count} row disputed", "{count} rows disputed", { count }),
    },
  },
  expired: "This approval has expired.",
  appSays: "The app says:",
  foundNow: "Now holds:",
  columns: {
    field: "Field",
    old: "Before",
    next: "After",
    value: "Value",
    row: "Row",
    record: "Record",
    state: "Status",
  },
  all: "All",
  filter: "Rows to show",
  pages: (first: string, last: string, all: string) => t("{first}–{last} of {all}", { first, last, all }),
  previous: "Previous rows",
  next: "Next rows",
  progress: "Rows sent",

  apply: "Apply",
  applyAnyway: "Apply anyway",
  applyRows: (count: number) => plural("Apply {count} row", "Apply {count} rows", { count }),
  edit: "Edit",
  editing: (name: string) => t("Edit: {name}", { name }),
  editRow: (row: string) => t("Edit row {row}", { row }),
  leaveOut: "Leave this row out",
  skip: "Skip",
  skipAll: "Skip all",
  putBack: "Put back",
  retry: "Try again",
  merge: "Update that row",
  updateTwin: "Update it",
  updateAll: "Update them",
  addAnyway: "Add anyway",
  discard: "Discard",
  stop: "Stop",
  renew: "Check again",
  resume: "Review the rest",
  look: "Look again",
  again: "Propose again",
  undo: "Undo",
  include: "Include anyway",
  addAsNew: "Add as new",
  amend: (count: number) => plural("Update its record", "Update their records", { count }),
  repeats: {
    in_doubt: (count: number) =>
      plural(
        "{count} row sent before, and may yet be saved",
        "{count} rows sent before, and may yet be saved",
        { count },
      ),
    written: (count: number) => plural("{count} row added before", "{count} rows added before", { count }),
    edited: (count: number) =>
      plural("{count} row edited since the import", "{count} rows edited since the import", { count }),
    exists: (count: number) =>
      plural("{count} row already in the app", "{count} rows already in the app", { count }),
    same_batch: (count: number) =>
      plural("{count} row like an earlier row", "{count} rows like an earlier row", { count }),
  },

  /** A button that asks the app whether it would accept a change. */
  check: "Check",
  byName: "Type its name.",
  noMatch: (label: string, name: string) => t("{label}: nothing matches “{name}”.", { label, name }),
  several: (label: string) => t("{label}: several match. Choose one.", { label }),
  approvedBy: (name: string, when: string) => t("Approved by {name}, {when}", { name, when }),
  /** The arrow points from the old value to the new: right to left, it is "←". */
  fieldChanged: (field: string, before: string, after: string) =>
    t("{field}: {before} → {after}", { field, before, after }),
  fieldSet: (field: string, value: string) => t("{field}: {value}", { field, value }),
  details: "Details",
  hiddenRow: "A record outside your access",
  more: "Show older",
  newer: "Show newer",
});
