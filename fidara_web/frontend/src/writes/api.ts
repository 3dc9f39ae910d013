import { call } from "../api/http";
import type { Schemas } from "../api/types";

export type Approval = Schemas["Approval"];
export type FormField = Schemas["FormField"];
export type Match = Schemas["Match"];
export type Proposal = Schemas["Proposal"];
export type ProposedRow = Schemas["ProposedRow"];
export type Values = ProposedRow["set"];
export type Value = Values[string];
export type RowState = ProposedRow["state"];
export type Earlier = NonNullable<ProposedRow["earlier"]>;
export type Revision = Schemas["ReviseRequest"];
export type Choice = Revision["choice"];
export type Counts = Proposal["counts"];

const at = (id: string) => ({ path: { id } });

export const writes = {
  get: (id: string) => call("GET", "/write/proposals/{id}", at(id)),
  rows: async (id: string, state: RowState | null, offset: number, limit: number) =>
    (await call("GET", "/write/proposals/{id}/rows", { ...at(id), query: { offset, limit, state } })).rows,
  apply: (approval_id: string) => call("POST", "/write/apply", { body: { approval_id } }),
  stop: (id: string) => call("POST", "/write/proposals/{id}/stop", at(id)),
  renew: (id: string, repeat: Earlier[] = []) =>
    call("POST", "/write/proposals/{id}/renew", { ...at(id), body: { repeat } }),
  revise: (id: string, body: Revision) => call("POST", "/write/proposals/{id}/revise", { ...at(id), body }),
  undo: (id: string) => call("POST", "/write/proposals/{id}/undo", at(id)),
  amend: (id: string) => call("POST", "/write/proposals/{id}/amend", at(id)),
  discard: (id: string) => call("DELETE", "/write/proposals/{id}", at(id)),
  replace: (old: Proposal, set: Values, timezone: string) =>
    call("POST", "/write/propose", {
      body: { action: old.form.action, target: old.rows[0]?.target, set, replaces: old.id, timezone },
    }),
  match: (action: string, field: string, name: string) =>
    call("POST", "/write/match", { body: { action, field, name } }),
  trail: async (offset: number, limit: number) =>
    (await call("GET", "/admin/writes", { query: { offset, limit } })).approvals,
  audited: async (id: string, offset: number, limit: number) =>
    (await call("GET", "/admin/writes/{id}", { ...at(id), query: { offset, limit } })).rows,
};
