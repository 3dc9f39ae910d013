import { call } from "../api/http";
import type { Schemas } from "../api/types";
import { run } from "../state/chat";

export type Chip = Schemas["Chip"];
export type Kind = Chip["kind"];
export type Options = Schemas["ChipOptions"];
export type Option = Schemas["ChipOption"];

/** What is being set: a chip, a field to filter by, or with no `id` a chip to add. */
export interface Target {
  kind: Kind;
  id: string;
  label: string;
  picks: Chip["picks"];
}

export interface Change {
  kind: Kind;
  id: string;
  values: string[];
  op?: string;
}

export const chipsOf = (message_id: string) =>
  call("GET", "/messages/{message_id}/chips", { path: { message_id } });

export const optionsOf = (message_id: string, { kind, id }: Target, q = "") =>
  call("GET", "/messages/{message_id}/chips/options", { path: { message_id }, query: { kind, id, q } });

export const edit = (id: string, change: Change, said: string) =>
  run(
    said,
    ({ timezone }, signal) =>
      call("POST", "/messages/{id}/edit", {
        path: { id },
        body: { change: { ...change }, timezone },
        signal,
      }),
    "edit",
  );
