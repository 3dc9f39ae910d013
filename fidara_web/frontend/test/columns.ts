import type { Column, Component } from "../src/api/types";

export const column = (
  name: string,
  type: Column["type"],
  role: Column["role"],
  rest: Partial<Column> = {},
): Column => ({ name, label: name, type, role, ...rest }) as Column;

export const chart = (rest: Partial<Component>): Component => ({
  kind: "chart",
  x: null,
  series: null,
  y: [],
  charts: [],
  totals: {},
  drillable: false,
  explainable: false,
  ...rest,
});
