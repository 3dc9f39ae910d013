import { call, send } from "../api/http";
import type { Schemas } from "../api/types";
import { timezone } from "../state/session";

export type CatalogueView = Schemas["CatalogueView"];
export type TableView = Schemas["TableView"];
export type FunnelStep = Schemas["FunnelStep-Output"];

/** What an admin defines by name. */
export interface Definitions {
  metrics: Omit<Schemas["AdminMetric"], "name">;
  filters: Omit<Schemas["AdminFilter"], "name">;
  funnels: Omit<Schemas["Funnel"], "name">;
  predictions: Omit<Schemas["Prediction"], "name">;
}

export type Kind = keyof Definitions;
export type Named<K extends Kind> = Definitions[K] & { name: string };

const lists: { [K in Kind]: () => Promise<Named<K>[]> } = {
  metrics: async () => (await call("GET", "/admin/metrics")).metrics,
  filters: async () => (await call("GET", "/admin/filters")).filters,
  funnels: async () => (await call("GET", "/admin/funnels")).funnels,
  predictions: async () => (await call("GET", "/admin/predictions")).predictions,
};

export type VersionedKind = Kind | "wording" | "verified";
export type Version = Schemas["Version"];
export type FailedQuestion = Schemas["FailedQuestion"];

/** A definition to save or preview. `definition` is the body of its kind's route. */
export interface Draft {
  kind: VersionedKind;
  name: string;
  definition: object;
}

export const admin = {
  catalogue: () => call("GET", "/admin/catalogue"),
  list: <K extends Kind>(kind: K) => lists[kind](),
  save({ kind, name, definition }: Draft, intent: { confirm: boolean; new?: boolean }): Promise<unknown> {
    const body = { ...definition, ...intent } as never;
    if (kind === "verified") return call("POST", "/admin/verified", { body });
    return call("PUT", `/admin/${kind}/{name}`, { path: { name }, body });
  },
  remove: (kind: Kind, name: string, confirm: boolean) =>
    kind === "metrics" || kind === "filters"
      ? call("DELETE", `/admin/${kind}/{name}`, { path: { name }, query: { confirm } })
      : call("DELETE", `/admin/${kind}/{name}`, { path: { name } }),
  dependents: async (kind: Kind, name: string) =>
    kind === "metrics" || kind === "filters"
      ? (await call("GET", "/admin/dependents", { query: { kind, name } })).dependents
      : [],
  versions: async (kind: VersionedKind) => (await call("GET", `/admin/versions/${kind}`)).versions,
  usage: () => call("GET", "/admin/usage"),
  overlay: () => send("GET", "/admin/overlay.yaml"),
  verified: async () => (await call("GET", "/admin/verified")).questions,
  unverify: (id: string) => call("DELETE", "/admin/verified/{id}", { path: { id } }),
  failed: async () => (await call("GET", "/admin/failed")).questions,
  dismiss: (id: string) => call("PUT", "/admin/dismissed/{id}", { path: { id } }),
  bringBack: (id: string) => call("DELETE", "/admin/dismissed/{id}", { path: { id } }),
  preview: (question: string, draft?: Draft) =>
    call("POST", "/admin/preview", {
      body: { question, draft: draft as Schemas["Draft"] | undefined, timezone: timezone.value },
    }),
  planOf: async (sql: string, dialect: Schemas["FromSqlRequest"]["dialect"]) =>
    (await call("POST", "/admin/plans/from-sql", { body: { sql, dialect } })).plan,
};
