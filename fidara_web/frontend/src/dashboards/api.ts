import { call, send } from "../api/http";
import type { Schemas } from "../api/types";
import { browserZone } from "../state/session";

export type Summary = Schemas["DashboardSummary"];
export type Dashboard = Schemas["DashboardView"];
export type Controls = Schemas["DashboardControls-Input"];
export type Period = Controls["period"];
export type Tile = Schemas["TileView"];
export type TileResult = Schemas["TileResult"];
export type TileChange = Schemas["TileChangeRequest"];

const zone = { browser_timezone: browserZone };

export const boards = {
  list: () => call("GET", "/dashboards"),
  add: (title: string) => call("POST", "/dashboards", { body: { title } }),
  get: (id: string) => call("GET", "/dashboards/{id}", { path: { id }, query: zone }),
  visit: async (id: string) => (await call("POST", "/dashboards/{id}/visit", { path: { id }, body: {} })).id,
  change: (id: string, change: Schemas["DashboardChangeRequest"]) =>
    call("PATCH", "/dashboards/{id}", { path: { id }, body: { ...change, ...zone } }),
  remove: (id: string) => call("DELETE", "/dashboards/{id}", { path: { id } }),
  share: (dashboard_id: string) => call("POST", "/shares", { body: { dashboard_id } }),
  roles: async () => (await call("GET", "/admin/dashboards/roles")).roles,
  publish: (id: string, roles: string[], confirm: boolean) =>
    call("POST", "/admin/dashboards/{id}/publish", { path: { id }, body: { roles, confirm, ...zone } }),
  export: (id: string, controls: Controls, format: "pdf" | "xlsx") =>
    send("POST", "/dashboards/{id}/export", { path: { id }, body: { controls, format, ...zone } }),
  values: (id: string, ref: string, q: string) =>
    call("GET", "/dashboards/{id}/values", { path: { id }, query: { ref, q } }),
  tell: (id: string, message: string) =>
    call("POST", "/dashboards/{id}/messages", { path: { id }, body: { message, ...zone } }),
  inChat: (id: string, controls: Controls, signal: AbortSignal) =>
    call("POST", "/dashboards/{id}/open", { path: { id }, body: { controls, ...zone }, signal }),
};

export const tiles = {
  add: (id: string, message_id: string, part: number | null) =>
    call("POST", "/dashboards/{id}/tiles", { path: { id }, body: { message_id, part } }),
  change: (id: string, tile: string, change: TileChange) =>
    call("PATCH", "/dashboards/{id}/tiles/{tile}", { path: { id, tile }, body: { ...change, ...zone } }),
  remove: (id: string, tile: string) =>
    call("DELETE", "/dashboards/{id}/tiles/{tile}", { path: { id, tile }, query: zone }),
  open: (id: string, tile: string, controls: Controls) =>
    call("POST", "/dashboards/{id}/tiles/{tile}/open", { path: { id, tile }, body: { controls, ...zone } }),
  inChat: (id: string, tile: string, controls: Controls, signal: AbortSignal) =>
    call("POST", "/dashboards/{id}/tiles/{tile}/chat", {
      path: { id, tile },
      body: { controls, ...zone },
      signal,
    }),
};
