import { call } from "../api/http";
import type { Schemas } from "../api/types";

export type Job = Schemas["JobView"];
export type Report = Schemas["Report"];
export type Source = Schemas["ReportSource"];
/** Results are counted from 1, in the order of the answer's parts. */
export type Paragraph = Schemas["Span"][];

const LINKS = "/messages/{id}/public-links";

export const publicLinks = {
  expiries: async (id: string) => (await call("GET", LINKS, { path: { id } })).expiries,
  add: async (id: string, days: number) =>
    (await call("POST", LINKS, { path: { id }, body: { days } })).token,
  revoke: (id: string) => call("DELETE", LINKS, { path: { id } }),
};
