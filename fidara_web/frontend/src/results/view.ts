import type { Order, Part, PartAddress } from "../api/types";
import type { Sheet } from "../format/sheet";

/** What every way of showing a result is given. */
export interface ViewProps {
  part: Part;
  at: PartAddress;
  sheet: Sheet;
  /** How many rows make a page, where the room is fixed. */
  pageRows?: number;
  /** Its rows cannot be sorted, since only the first are in hand. */
  fixedOrder?: boolean;
  /** Absent where there are no records behind a row. `row` counts in the given order. */
  onDrill?: (row: number, label: string, order?: Order | null) => void;
}
