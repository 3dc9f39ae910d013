import { messages, t } from "../i18n";

export const text = messages("chips", {
  group: "Change this answer",
  /** A chip is a period, a grouping or a filter, such as "By region". */
  change: (chip: string) => t("Change: {chip}", { chip }),
  remove: (chip: string) => t("Remove: {chip}", { chip }),
  changeTo: (chip: string) => t("Change to: {chip}", { chip }),
  add: { period: "Add period", group: "Add grouping", filter: "Add filter", top: "Add limit" },
  titles: { period: "Period", group: "Grouping", filter: "Filter", top: "How many" },
  search: "Search",
  none: "Nothing matches.",
  more: "There are more. Search to find them.",
  /** The first day of a period. */
  from: "From",
  /** The last day of a period. */
  to: "To",
  apply: "Apply",
  back: "Back",
  test: "Condition",
  sides: { in: "Only these", not_in: "All but these" },
  bounds: { gte: "At least", gt: "Above", lte: "At most", lt: "Below" },
  value: "Value",
});
