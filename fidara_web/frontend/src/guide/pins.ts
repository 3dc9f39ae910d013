import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { call } from "../api/http";
import type { Schemas } from "../api/types";
import { attempt } from "../state/notices";
import { me } from "../state/session";
import { words } from "../words";
import type { Place } from "./protocol";

type Pin = Schemas["Pin"];

/** Kept with the sign-in that they were loaded for, so that the next user never sees them. */
const loaded = signal<{ owner: unknown; pins: Pin[] }>({ owner: null, pins: [] });

async function load(): Promise<void> {
  const owner = me.peek();
  loaded.value = { owner, pins: (await call("GET", "/pins")).pins };
}

/** Without the guide plug-in there is no such route, and so no pins. */
export function usePins(): Pin[] {
  const user = me.value;
  useEffect(() => {
    if (loaded.peek().owner !== user) load().catch(() => {});
  }, [user]);
  return loaded.value.owner === user ? loaded.value.pins : [];
}

export const pathOf = ({ trail, label }: Place) => [...trail, label].join(" › ");

export const samePlace = (one: Place, other: Place) =>
  one.address === other.address && (one.address !== null || pathOf(one) === pathOf(other));

export const addPin = (place: Place) =>
  attempt(() => call("POST", "/pins", { body: { place } }).then(load), words.guide.pinned);

export const removePin = (id: string) =>
  attempt(() => call("DELETE", "/pins/{id}", { path: { id } }).then(load));
