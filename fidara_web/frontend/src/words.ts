// All the screen's wording. Answers, steps and API errors are worded by the server.
import { list, messages, plural, t } from "./i18n";

export const words = messages("chat", {
  close: "Close",
  cancel: "Cancel",
  save: "Save",
  delete: "Delete",
  retry: "Try again",
  loading: "Loading",
  /** Exported files have this text too: translate both alike. */
  yes: "Yes",
  /** Exported files have this text too: translate both alike. */
  no: "No",
  /** Exported files have this text too: translate both alike. */
  blank: "(blank)",
  /** Stands in a cell that has no value. Keep the dash. */
  noValue: "–",
  /** A difference of two percentages. Exported files have this text too: translate both alike. */
  points: (number: string) => t("{number}\u00a0points", { number }),
  /** A quarter of a year, as in "Q3 2025". Exported files have this text too: translate both alike. */
  quarter: (quarter: number, year: string) => t("Q{quarter} {year}", { quarter, year }),
  /** Exported files have this text too: translate both alike. */
  week: (day: string) => t("Week of {day}", { day }),
  /** Exported files have this text too: translate both alike. */
  partPeriod: (period: string) => t("{period} (part period)", { period }),
  /** Exported files have this text too: translate both alike. */
  namesake: (name: string, key: string) => t("{name} (#{key})", { name, key }),

  problems: {
    unreachable: "The server could not be reached. Check your connection.",
    unexpected: "Something went wrong on this screen.",
    notShown: "This could not be shown. Reload the page to try again.",
  },

  session: {
    missingTitle: "You are not signed in",
    missing: "Open this chat from your app, or reload the page, to sign in.",
    expiredTitle: "Your session has expired",
    expired: "Reload the page or sign in to your app again. Your chats are kept.",
    failedTitle: "The chat is not available",
  },

  shell: {
    /** The name of the frame that holds the chat, for screen readers. */
    frame: "Chat",
    open: (name: string) => t("Open {name}", { name }),
    close: "Close chat",
    menu: "Chats and settings",
    closeMenu: "Close menu",
    newChat: "New chat",
    /** The administration pages. */
    admin: "Admin",
    back: "Back to the chat",
    preferences: "Preferences",
  },

  welcome: {
    greeting: (name: string) => (name ? t("Hello, {name}", { name }) : t("Hello")),
    lead: "Ask about your data in plain words. Answers use only the records that you can access.",
    starters: "Questions to start with",
    noModel: "No language model is set, so only simple questions work.",
    howToSet: "How to set a model",
    modelSetup:
      "Whoever runs the server sets these and restarts it. Any endpoint that speaks the OpenAI protocol works.",
  },

  composer: {
    label: "Your question",
    placeholder: "Ask about your data",
    followUp: "Ask a follow-up",
    send: "Send",
    stop: "Stop",
    tooLong: (count: number) =>
      plural(
        "A question can be at most {count} character long.",
        "A question can be at most {count} characters long.",
        { count },
      ),
  },

  turn: {
    conversation: "Conversation",
    working: "Working on it",
    /** The server says this too: translate both alike. */
    stopped: "Stopped.",
    drill: (label: string) =>
      label ? t("Show the records behind {label}", { label }) : t("Show the records"),
    why: (label: string) => (label ? t("Why did it change: {label}?", { label }) : t("Why did it change?")),
    lift: (note: string) => t("Again, without the default: {note}", { note }),
    shared: "A shared question",
    shareGone: "This link was revoked, or is not for your organisation.",
    followUps: "Suggested questions",
    earlier: "Show earlier messages",
    withheldTitle: "These rows are hidden",
    withheld:
      "What you can read has changed since they were fetched. Run the question again to see what you can access now.",
  },

  result: {
    views: "Show as",
    view: {
      table: "Table",
      bar: "Bar chart",
      line: "Line chart",
      area: "Area chart",
      pie: "Pie chart",
      scatter: "Scatter plot",
      pivot: "Pivot",
      heatmap: "Heatmap",
      timeline: "Timeline",
      waterfall: "Waterfall",
    },
    /** A number that is measured, such as revenue. */
    figure: "Figure",
    chartLabel: (kind: string, reading: string) =>
      t("{kind}: {reading}. The table view lists its figures.", { kind, reading }),
    empty: "No records match",
    total: "Total",
    /** The app's entries behind a figure. */
    records: "Records",
    rows: (count: number) => plural("{count} row", "{count} rows", { count }),
    range: (first: string, last: string, all: string) => t("{first}–{last} of {all}", { first, last, all }),
    pages: { first: "First page", previous: "Previous page", next: "Next page", last: "Last page" },
    /** Under a chart: the periods that are not whole, which are drawn as faint bars or hollow dots. */
    partPeriods: (bars: boolean, periods: string) =>
      bars ? t("Faint: {periods}", { periods }) : t("Hollow: {periods}", { periods }),
    partial: (shown: number, count: number) =>
      plural(
        "Showing {shown} of {count} row. The table has them all.",
        "Showing {shown} of {count} rows. The table has them all.",
        { shown, count },
      ),
    /** Says that a result lacks no rows. */
    complete: "Complete",
    completeForYou: "All that you can see",
    incomplete: (count: number) =>
      plural("Incomplete: only the first row", "Incomplete: only the first {count} rows", { count }),
    asOf: (time: string) => t("As of {time}", { time }),
    matched: (typed: string, matched: string) => t("“{typed}” matched {matched}", { typed, matched }),
    filter: (label: string, meaning: string) => t("{label}: {meaning}", { label, meaning }),
    /** A button that takes a default filter off an answer. */
    lift: "Remove",
    liftLabel: (note: string) => t("Remove the default: {note}", { note }),
    /** The query plan behind an answer. */
    plan: "Plan",
    /** After a change, as in "+4% from 1,200": the figure of the period before. */
    against: (previous: string) => t("from {previous}", { previous }),
    scale: { low: "Low", high: "High" },
  },

  actions: {
    up: "Good answer",
    down: "Bad answer",
    /** A button that saves a question among the favorites. */
    favorite: "Favorite",
    share: "Share",
    export: "Export",
    formats: { xlsx: "Excel", docx: "Word", pdf: "PDF", csv: "CSV" },
    csvOf: (reading: string) => t("CSV: {reading}", { reading }),
    rerun: "Run again",
    verify: "Mark as verified",
    verified: "This question now always uses this plan.",
    favorited: "Added to favorites.",
    feedbackTitle: "What was wrong?",
    feedbackHint: "Your admin sees your question and this comment, but not the rows.",
    comment: "Comment",
    sendFeedback: "Send feedback",
    thanks: "Thank you for the feedback.",
    shareTitle: "Share with a colleague",
    shareHint:
      "The link holds the question, not your rows. Colleagues see only what they can access. They can open it, or paste it into this chat.",
    link: "Link",
    copy: "Copy link",
    copied: "Link copied.",
    copyByHand: "Your browser blocked copying. Select the link and copy it.",
    revoke: "Revoke link",
    revoked: "The link no longer works.",
  },

  guide: {
    places: "Places in the app",
    show: (path: string) => t("Show me {path}", { path }),
    /** A button that opens a page of the app. */
    go: "Go",
    goTo: (path: string) => t("Go to {path}", { path }),
    pin: (path: string) => t("Pin {path}", { path }),
    unpin: (path: string) => t("Unpin {path}", { path }),
    pinned: "Pinned under Favorites.",
    pins: "Pinned places",
    outcomes: {
      folded: "It is inside the highlighted menu.",
      refused: "That one is yours to press. It is highlighted.",
      missing: "That is not on the screen that you have open now.",
      silent: "This page cannot be reached from the chat.",
    },
  },

  library: {
    sections: "Saved items",
    tabs: { chats: "Chats", favorites: "Favorites", links: "Links" },
    search: "Search chats",
    ages: { today: "Today", week: "Previous 7 days", older: "Older" },
    more: "Show more",
    noChats: "Your chats will be listed here.",
    noMatch: "No chat matches your search.",
    noFavorites: "Star an answer to run it again with fresh data.",
    noLinks: "Links that you share are listed here, where you can revoke them.",
    options: (title: string) => t("Options for {title}", { title }),
    rename: "Rename",
    renameTitle: "Rename chat",
    renameFavorite: "Rename favorite",
    renameOne: (title: string) => t("Rename {title}", { title }),
    name: "Name",
    remove: (title: string) => t("Remove {title} from favorites", { title }),
    deleteTitle: "Delete this chat?",
    deleteHint: (title: string) => t("“{title}” and its answers will be deleted for good.", { title }),
  },

  preferences: {
    theme: "Theme",
    themes: { system: "Automatic", light: "Light", dark: "Dark" },
    locale: "Language and region",
    timezone: "Time zone",
    timezoneHint: "Decides where “today” and “last week” begin.",
    automatic: "Automatic",
  },

  admin: {
    sections: "Admin sections",
    tabs: {
      catalogue: "Catalogue",
      metrics: "Metrics",
      filters: "Filters",
      funnels: "Funnels",
      predictions: "Predictions",
      verified: "Verified",
      failed: "Needs review",
      writes: "Changes",
      usage: "Usage",
    },
    leads: {
      catalogue: "The tables and columns that your app offers you. Other users may be offered fewer.",
      metrics:
        "Named figures that anyone in your organisation can ask for. Each runs within the asker's own access.",
      filters: "Words for some of a table's rows, such as overdue invoices.",
      funnels: "Ordered steps, with how many reach each one. Ask for a funnel by its name.",
      predictions:
        "Forecasts of a metric, with an interval and a back-tested error. Ask for one by its name.",
      verified: "Questions that always use a plan that an admin has checked.",
      failed:
        "Questions that got no answer, were declined or got a thumbs-down. Their rows are never shown here.",
      writes:
        "Who approved which change, and what came of it. You see the values of records that you can read.",
      usage: "What your organisation asked of the language model in the last 30 days. Days are in UTC.",
    },
    empty: {
      catalogue: "No table matches.",
      metrics: "No metrics are defined here yet.",
      filters: "No filters are defined here yet.",
      funnels: "No funnels yet.",
      predictions: "No predictions yet.",
      verified: "None yet. Choose “Mark as verified” under a right answer, or write one in SQL.",
      failed: "Nothing needs review.",
      writes: "No change has been approved yet.",
      usage: "The model has not been called in the last 30 days.",
    },
    usage: {
      day: "Day",
      total: "Total",
      counts: {
        calls: "Calls",
        prompt_tokens: "Input tokens",
        cached_tokens: "Of which cached",
        completion_tokens: "Output tokens",
      },
      spent: (spent: string) => t("Tokens used today: {spent}", { spent }),
      spentOf: (spent: string, budget: string) =>
        t("Tokens used today: {spent} of {budget}", { spent, budget }),
      noBudget: "No daily budget is set.",
      renews: "The budget renews at midnight UTC.",
      overBudget: "The budget is spent. Until midnight UTC, only questions that need no model are answered.",
    },
    add: {
      metrics: "New metric",
      filters: "New filter",
      funnels: "New funnel",
      predictions: "New prediction",
      verified: "New verified question",
    },
    edit: (name: string) => t("Edit {name}", { name }),
    remove: (name: string) => t("Delete {name}", { name }),
    removeHint:
      "It will be deleted for everyone in your organisation. You can restore it from the earlier versions.",
    anyway: { save: "Save anyway", delete: "Delete anyway", restore: "Restore anyway" },
    dependents: (things: string[]) => t("A change here also changes: {things}.", { things: list(things) }),
    versions: "Earlier versions",
    ended: (deleted: boolean, when: string) =>
      deleted ? t("Deleted {when}", { when }) : t("Replaced {when}", { when }),
    restore: "Restore",
    restoreOne: (name: string) => t("Restore {name}", { name }),
    export: "Export as YAML",
    faults: (count: number) =>
      plural("{count} definition cannot be used", "{count} definitions cannot be used", { count }),
    hidden: "Hidden",
    tableWording: "The table's wording",
    filtersOf: (labels: string[]) => (labels.length ? t("Filters: {labels}", { labels: list(labels) }) : ""),
    subjects: {
      metric: (label: string) => t("{label} (metric)", { label }),
      table: (label: string) => t("{label} (table)", { label }),
    },
    askFor: (question: string) => t("Ask: “{question}”", { question }),
    asked: (count: number, people: number, when: string) =>
      count > 1
        ? plural("{count} time, by {users} · last {when}", "{count} times, by {users} · last {when}", {
            count,
            when,
            users: plural("{count} user", "{count} users", { count: people }),
          })
        : when,
    try: "Try",
    /** A button: add what the chat needs in order to answer a question. */
    teach: "Teach",
    teachOne: (question: string) => t("Teach “{question}”", { question }),
    lesson: "What is missing",
    lessons: {
      wording: "A synonym",
      filters: "A filter",
      metrics: "A metric",
      verified: "A verified question",
    },
    preview: "Preview the answer",
    previewed: (shown: number, count: number) =>
      plural("The first {shown} of {count} row.", "The first {shown} of {count} rows.", { shown, count }),
    previewNote: "Read with your access. Each user gets their own figures.",
    stillFails: "Saved. The question still gets no answer.",
    dismiss: (question: string) => t("Dismiss {question}", { question }),
    dismissed: (question: string) => t("“{question}” is off the list, until it next fails.", { question }),
    bringBack: "Put it back",
    search: "Search tables and columns",
    columnCount: (count: number) => plural("{count} column", "{count} columns", { count }),
    moreTables: (count: number) =>
      plural("{count} more table. Search to find it.", "{count} more tables. Search to find them.", {
        count,
      }),
    columnHeads: { column: "Column", name: "Name", type: "Type", notes: "Notes" },
    /** The kind of value in a column. */
    types: {
      string: "Text",
      integer: "Whole number",
      decimal: "Decimal",
      number: "Number",
      boolean: "Yes or no",
      date: "Date",
      datetime: "Date and time",
    },
    refersTo: (table: string) => t("Refers to {table}", { table }),
    alsoCalled: (names: string[]) => t("Also called {names}", { names: list(names) }),
    restricted: (labels: string[]) => t("Not available with your access: {labels}", { labels: list(labels) }),
    staleReading: "Its plan no longer fits the catalogue.",
    forecast: {
      day: (metric: string, count: number) =>
        plural("{metric}, {count} day ahead", "{metric}, {count} days ahead", { metric, count }),
      week: (metric: string, count: number) =>
        plural("{metric}, {count} week ahead", "{metric}, {count} weeks ahead", { metric, count }),
      month: (metric: string, count: number) =>
        plural("{metric}, {count} month ahead", "{metric}, {count} months ahead", { metric, count }),
      quarter: (metric: string, count: number) =>
        plural("{metric}, {count} quarter ahead", "{metric}, {count} quarters ahead", { metric, count }),
    },
    statuses: {
      ambiguous: "Unclear",
      refused: "Declined",
      unavailable: "Not available",
      unsure: "Not understood",
      error: "Error",
      success: "Answered",
    },
    thumbsDown: "Thumbs-down",
    choose: "Choose…",
    fields: {
      name: "Name",
      nameHints: {
        metrics: "Lower case, with underscores: net_revenue",
        filters: "The word that people use: overdue, low_stock",
        funnels: "What people will call it: order to cash",
        predictions: "What people will call it: revenue outlook",
      },
      label: "Label",
      description: "Description",
      table: "Table",
      formula: "Formula",
      formulaHint: "An SQL aggregate such as SUM(amount), or other metrics such as margin / revenue",
      where: "Condition",
      whereHint: "Optional SQL, such as status = 'paid'",
      date: "Date column",
      dateHint: "Optional, as table.column",
      mainDate: "The table's main date",
      synonyms: "Synonyms",
      synonymsHint: "Separated by commas",
      inheritedHint: "Separated by commas. Those that your app or overlay file gives always stay.",
      hidden: "Hide from lists and the model. This does not restrict access.",
      filterHint: "SQL, such as due_on < CURRENT_DATE AND balance > 0",
      unit: "Unit",
      unitHint: "Optional, such as USD",
      word: "The word",
      /** Follows the field "The word": what that word stands for. */
      means: "Means",
      percent: "Show as a percentage",
      step: (number: number) => t("Step {number}", { number }),
      addStep: "Add a step",
      removeStep: "Remove this step",
      entity: "Who takes the step",
      metric: "Metric",
      grain: "Period",
      grains: { day: "Day", week: "Week", month: "Month", quarter: "Quarter" },
      horizon: "Periods ahead",
      question: "Question",
      sql: "SQL that answers it",
      sqlHint: "It is turned into a plan, and is never run as written.",
      dialect: "SQL dialect",
      dialects: { postgresql: "PostgreSQL", mysql: "MySQL or MariaDB", sqlite: "SQLite" },
    },
  },
});
