import { call } from "../api/http";
import type { Schemas } from "../api/types";

export type Request = Schemas["NewScheduleRequest"];
export type Preview = Schemas["SchedulePreview"];
export type Schedule = Schemas["ScheduleView"];
export type Item = Schemas["InboxItem"];
export type When = Request["when"];

export const watch = {
  preview: (body: Request) => call("POST", "/schedules/preview", { body }),
  add: (body: Request) => call("POST", "/schedules", { body }),
  list: () => call("GET", "/schedules"),
  pause: (id: string, paused: boolean) =>
    call("PATCH", "/schedules/{id}", { path: { id }, body: { paused } }),
  remove: (id: string) => call("DELETE", "/schedules/{id}", { path: { id } }),
  run: (id: string) => call("POST", "/schedules/{id}/run", { path: { id } }),
  history: async (id: string) => (await call("GET", "/schedules/{id}/runs", { path: { id } })).runs,
  inbox: async () => (await call("GET", "/inbox")).items,
  markRead: async (message_ids: string[]) =>
    (await call("POST", "/inbox/read", { body: { message_ids } })).items,
};
