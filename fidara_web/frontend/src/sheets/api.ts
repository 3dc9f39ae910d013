import { call, send } from "../api/http";
import type { Schemas } from "../api/types";

export type FileLink = Schemas["FileLink"];
export type StoredFile = Schemas["StoredFile"];
export type SheetView = Schemas["SheetView"];
export type SheetColumn = SheetView["columns"][number];
export type SheetRow = Schemas["ViewRow"];
export type Plain = SheetRow["cells"][number];
export type Mark = Schemas["Mark"];
export type Gap = Schemas["Gap"];
export type Import = Schemas["ImportView"];
export type ImportPlan = Schemas["ImportPlan-Input"];
export type Mapped = Schemas["Mapped-Input"];
export type Meaning = Omit<Schemas["MeaningRequest"], "column" | "text">;

/** Which page of which sheet the panel shows. */
export interface Place {
  version?: number;
  sheet?: string;
  offset: number;
  marked: boolean;
}

export const PAGE_ROWS = 100;

function form(file: File): FormData {
  const body = new FormData();
  body.append("file", file);
  return body;
}

const at = (file_id: string) => ({ path: { file_id } });

export const files = {
  upload: (file: File) => call("POST", "/files", { body: form(file) }),
  ofChat: async (conversation_id: string) =>
    (await call("GET", "/conversations/{conversation_id}/files", { path: { conversation_id } })).files,
  get: (id: string) => call("GET", "/files/{file_id}", at(id)),
  remove: (id: string) => call("DELETE", "/files/{file_id}", at(id)),
  view: (id: string, place: Place) =>
    call("GET", "/files/{file_id}/view", { ...at(id), query: { ...place, limit: PAGE_ROWS } }),
  download: (id: string, version?: number) =>
    send("GET", "/files/{file_id}/download", { ...at(id), query: { version } }),
  failedRows: (id: string) => send("GET", "/files/{file_id}/import/failed.xlsx", at(id)),
  uploadVersion: (id: string, file: File) =>
    call("POST", "/files/{file_id}/versions", { ...at(id), body: form(file) }),
  restore: (id: string, version: number) =>
    call("POST", "/files/{file_id}/restore", { ...at(id), body: { version } }),
  refresh: (id: string) => call("POST", "/files/{file_id}/refresh", at(id)),
  settle: (id: string, about: string, way: string) =>
    call("PUT", "/files/{file_id}/conventions", { ...at(id), body: { [about]: way } }),
  type: (id: string, body: Schemas["TypedCellRequest"]) =>
    call("PUT", "/files/{file_id}/cell", { ...at(id), body }),
  mean: (id: string, { column, text }: Gap, meaning: Meaning) =>
    call("PUT", "/files/{file_id}/names", { ...at(id), body: { column, text, ...meaning } }),
  importStatus: (id: string) => call("GET", "/files/{file_id}/import", at(id)),
  checkImport: (id: string, sheet: string, plan: ImportPlan) =>
    call("POST", "/files/{file_id}/import", { ...at(id), body: { sheet, plan } }),
};
