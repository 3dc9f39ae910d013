import { call } from "../api/http";
import type { Schemas } from "../api/types";

export type CatalogueView = Schemas["CatalogueView"];
export type TableView = Schemas["TableView"];
export type FunnelStep = Schemas["FunnelStep-Output"];

/** What an admin defines by name. */
export interface Definitions {
  metrics: Omit<Schemas["AdminMetric"], "name">;
  funnels: Omit<Schemas["Funnel"], "name">;
  predictions: Omit<Schemas["Prediction"], "name">;
}

export type Kind = keyof Definitions;
export type Named<K extends Kind> = Definitions[K] & { name: string };

const lists: { [K in Kind]: () => Promise<Named<K>[]> } = {
  metrics: async () => (await call("GET", "/admin/metrics")).metrics,
  funnels: async () => (await call("GET", "/admin/funnels")).funnels,
  predictions: async () => (await call("GET", "/admin/predictions")).predictions,
};

const savers: { [K in Kind]: (name: string, body: Definitions[K]) => Promise<unknown> } = {
  metrics: (name, body) => call("PUT", "/admin/metrics/{name}", { path: { name }, body }),
  funnels: (name, body) => call("PUT", "/admin/funnels/{name}", { path: { name }, body }),
  predictions: (name, body) => call("PUT", "/admin/predictions/{name}", { path: { name }, body }),
};

export const admin = {
  catalogue: () => call("GET", "/admin/catalogue"),
  list: <K extends Kind>(kind: K) => lists[kind](),
  put: <K extends Kind>(kind: K, name: string, definition: Definitions[K]) => savers[kind](name, definition),
  remove: (kind: Kind, name: string) => call("DELETE", `/admin/${kind}/{name}`, { path: { name } }),
  verified: async () => (await call("GET", "/admin/verified")).questions,
  unverify: (id: string) => call("DELETE", "/admin/verified/{id}", { path: { id } }),
  failed: async () => (await call("GET", "/admin/failed")).questions,
  async verifyFromSql(question: string, sql: string, dialect: Schemas["FromSqlRequest"]["dialect"]) {
    const { plan } = await call("POST", "/admin/plans/from-sql", { body: { sql, dialect } });
    await call("POST", "/admin/verified", { body: { question, plan } });
  },
};
