// The API's shapes, as its OpenAPI document gives them.
import type { Place } from "../guide/protocol";
import type { Job, Report } from "../research/api";

/** Decimals, dates and integers past 2^53 arrive as text. */
export type Cell = string | number | boolean | null;
export type Row = Cell[];
export type Grain = "day" | "week" | "month" | "quarter" | "year" | "fiscal_quarter" | "fiscal_year";
export type ChartKind = "bar" | "line" | "area" | "pie" | "scatter";
export type Status = "success" | "ambiguous" | "refused" | "unavailable" | "unsure" | "error";
export type Rating = "up" | "down";
export type Theme = "system" | "light" | "dark";
export type ExportFormat = "xlsx" | "docx" | "pdf" | "csv";
export type ComponentKind =
  | "text"
  | "table"
  | "chart"
  | "stat"
  | "detail"
  | "timeline"
  | "pivot"
  | "heatmap"
  | "dashboard"
  | "clarification"
  | "report";

export interface Column {
  name: string;
  label: string;
  type: "string" | "integer" | "decimal" | "number" | "boolean" | "date" | "datetime";
  role: "time" | "dimension" | "measure" | "detail" | "key";
  source?: string | null;
  grain?: Grain | null;
  scale?: number | null;
  unit?: string | null;
  unit_column?: string | null;
  percent?: boolean;
  additive?: boolean;
  compares?: "previous" | "change" | "growth" | null;
  of?: string | null;
  surname?: string | null;
  partial?: string[];
  labels?: Record<string, string>;
}

export interface Component {
  kind: ComponentKind;
  x: string | null;
  series: string | null;
  y: string[];
  charts: ChartKind[];
  totals: Record<string, Cell>;
  drillable: boolean;
}

export interface Part {
  reading: string | null;
  columns: Column[];
  rows: Row[];
  row_count: number;
  complete: boolean;
  component: Component;
  defaults: { note: string; lift: string | null }[];
  matches: { typed: string; matched: string; label: string }[];
  notes: string[];
  access_notes: string[];
  as_of: string | null;
}

export interface AskOption {
  id: string;
  label: string;
}

export interface Answer extends Part {
  conversation_id: string;
  message_id: string;
  status: Status;
  text: string;
  ask: { question: string; options: AskOption[] } | null;
  parts: Part[];
  proposal?: { id: string } | null;
  agent?: string | null;
  file?: { file_id: string; name: string; version: number } | null;
  report: Report | null;
  job: Job | null;
  pointer: { places: Place[]; press: boolean } | null;
  suggestions: string[];
  /** It has a plan that can be run again, saved and shared. */
  replayable: boolean;
}

export interface Step {
  text: string;
  conversation_id: string;
  message_id: string;
}

export interface Message {
  id: string;
  conversation_id: string;
  question: string;
  state: "pending" | "done" | "withheld";
  answer: Answer | null;
  feedback: Rating | null;
}

export interface Conversation {
  id: string;
  title: string;
  updated_at: string;
}

export interface Preferences {
  theme: Theme;
  locale: string | null;
  timezone: string | null;
}

export interface Branding {
  product_name: string;
  accent: string;
}

/** An agent that takes files. Among its extensions, "*" stands for any file that no agent lists. */
export interface FileTaker {
  agent: string;
  label: string;
  extensions: string[];
  sheet_panel: boolean;
}

export interface AgentSwitch {
  agent: string;
  label: string;
  hint: string;
  placeholder: string;
  icon: "sparkles" | "telescope" | "search" | "file" | "calculator" | "languages";
  reads_files: boolean;
}

export interface Me extends Branding {
  user_id: string;
  display_name: string;
  role: string;
  is_admin: boolean;
  locale: string;
  timezone: string;
  model_set: boolean;
  file_takers: FileTaker[];
  switches: AgentSwitch[];
  public_shares: boolean;
  app_url: string | null;
  max_message_characters: number;
  preferences: Preferences;
}

export interface Favorite {
  id: string;
  title: string;
  message_id: string;
}

export interface Share {
  token: string;
  question: string;
}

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
}
