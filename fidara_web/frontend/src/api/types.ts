// Short names for the API's shapes. `npm run types` generates the shapes from the OpenAPI document.
import type { components } from "../../generated/api";

export type Schemas = components["schemas"];

export type AgentSwitch = Schemas["AgentSwitch"];
export type Answer = Schemas["MessageAnswer"];
export type AskOption = Schemas["AskOption"];
export type Column = Schemas["ResultColumn"];
export type Component = Schemas["Component"];
export type Conversation = Schemas["ConversationSummary"];
export type Favorite = Schemas["Favorite"];
export type FileTaker = Schemas["FileTaker"];
export type Me = Schemas["Me"];
export type Message = Schemas["Message"];
export type Part = Schemas["Part"];
export type Preferences = Schemas["Preferences-Output"];
export type Share = Schemas["Share"];
export type Step = Schemas["StepEvent"];

export type Row = Part["rows"][number];
/** Decimals, dates and integers past 2^53 arrive as text. */
export type Cell = Row[number];
export type Grain = NonNullable<Column["grain"]>;
export type ChartKind = Component["charts"][number];
export type ComponentKind = Component["kind"];
export type Status = Answer["status"];
export type Rating = NonNullable<Message["feedback"]>;
export type Theme = Preferences["theme"];
export type Branding = Pick<Me, "product_name" | "accent">;
export type ExportFormat = "xlsx" | "docx" | "pdf" | "csv";

export interface Order {
  sort: string;
  desc: boolean;
}

/** Names one result of a stored answer. */
export interface PartAddress {
  message: string;
  part: number;
  /** It was worked out from other results, so it has no plan. */
  derived?: boolean;
  /** Gives the rows of a result that is not stored. */
  rows?: (order: Order | null) => Row[];
}
