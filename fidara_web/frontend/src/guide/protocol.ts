// What the chat and agent.js say to each other through postMessage.
import type { Schemas } from "../api/types";

export type Place = Schemas["Place-Output"];

/** `visit` is `press` for a pin, which goes to its address if the link is not on this page. */
export type Action = "show" | "press" | "visit";

export type Outcome = "shown" | "folded" | "pressed" | "refused" | "missing";

export type Probe = { action: "read" } | { action: Action; place: Place };

export type ProbeMessage = Probe & { fidara: "probe"; id: number };

export interface ReplyMessage {
  fidara: "probed";
  id: number;
  result: Place[] | Outcome;
}
