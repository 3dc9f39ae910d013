import { messages, plural, t } from "../i18n";

export const text = messages("dashboards", {
  heading: "Dashboards",
  add: "New dashboard",
  name: "Name",
  create: "Create",
  open: "Open dashboard",
  back: (title: string) => t("Back to {title}", { title }),
  /** Who a dashboard comes from, or what it is for. */
  origins: { published: "Published", link: "Shared with you", start: "Your start page" },
  emptyTitle: "Nothing here yet",
  empty: "Pin an answer from the chat, or type a question below to add it as a tile.",
  emptyForViewer: "This dashboard has no tiles yet.",

  pin: {
    button: "Pin to a dashboard",
    /** A verb, on the button that adds an answer to a dashboard. */
    action: "Pin",
    where: "Dashboard",
    what: "What to pin",
    all: (count: number) => plural("The {count} result", "All {count} results", { count }),
    done: (title: string) => t("Pinned to {title}.", { title }),
  },

  actions: {
    refresh: "Refresh",
    share: "Share dashboard",
    export: "Export dashboard",
    exporting: "Preparing the file…",
    more: "Dashboard options",
    rename: "Rename dashboard",
    publish: "Publish to roles",
    delete: "Delete dashboard",
    deleteWarning: (title: string) =>
      t("“{title}” will be deleted for everyone who uses it. Its link and schedules will stop.", { title }),
    forget: "Remove from my list",
    shareHint:
      "A colleague who opens this link sees the dashboard with their own access, and cannot change it. The link holds none of your data.",
  },

  publish: {
    hint: "It becomes the start page of these roles. Each user sees it with their own access, and only admins can change it. Choose none to take it back.",
    roles: "Roles",
    everyone: "Everyone",
    others: "Other roles",
    othersHint: "As the app names them, with commas between.",
    done: "The dashboard is published.",
    undone: "The dashboard is no longer published.",
  },

  controls: {
    label: "Period and filters",
    ownPeriods: "Each tile’s own period",
    /** A filter and its values, as in "Region: West". */
    filter: (name: string, values: string) => t("{name}: {values}", { name, values }),
    count: (count: number) => plural("{count} value", "{count} values", { count }),
    reset: "Reset",
    save: "Save as default",
    saved: "The dashboard now opens with this period and these filters.",
  },

  tile: {
    /** Names a tile that has no title yet. */
    numbered: (number: number) => t("Tile {number}", { number }),
    options: (title: string) => t("Options for {title}", { title }),
    inChat: "Open in chat",
    about: "About these figures",
    /** The view is one such as "Bar chart" or "Table". */
    showAs: (view: string) => t("Show as: {view}", { view }),
    rename: "Rename tile",
    renameHint: "Leave it empty for the usual title.",
    earlier: "Move earlier",
    later: "Move later",
    remove: "Remove tile",
    removeWarning: (title: string) => t("“{title}” will be taken off this dashboard.", { title }),
    move: (title: string) => t("Move {title}: drag, or use the arrow keys", { title }),
    resize: (title: string) => t("Resize {title}: drag, or use the arrow keys", { title }),
    moved: (place: number, total: number) => t("Moved to place {place} of {total}.", { place, total }),
    resized: (width: number, height: number) => t("Width {width} of 12, height {height}.", { width, height }),
    firstRows: (shown: number, total: number) =>
      t("These are the first {shown} of {total} rows. Open the tile in the chat for them all.", {
        shown,
        total,
      }),
    rowGone: "That row has changed since the tile was loaded. Here is the tile as it is now.",
  },

  ask: {
    change: "Add a tile, or describe a change",
    question: "Ask a question",
    inChat: "Ask in chat",
  },
});
