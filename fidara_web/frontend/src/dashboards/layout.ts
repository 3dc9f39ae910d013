// The grid's arithmetic. `board.css` has the same sizes.
import type { Part } from "../api/types";
import type { Tile, TileChange } from "./api";

export const COLUMNS = 12;
export const GAP = 14;
/** From the top of one of the grid's rows to the top of the next. */
export const ROW_PITCH = 62 + GAP;
const SMALLEST = 2;
const TALLEST = 12;
const TABLE_ROW = 33;
/** A tile's title and notes, with a table's headings and pager. */
const AROUND_ROWS = 150;

const within = (value: number, most: number) => Math.min(Math.max(Math.round(value), SMALLEST), most);

export const sized = (width: number, height: number) => ({
  width: within(width, COLUMNS),
  height: within(height, TALLEST),
});

export function arranged(tiles: Tile[], id: string, { position, width, height }: TileChange): Tile[] {
  const tile = tiles.find((each) => each.id === id);
  if (!tile) return tiles;
  const others = tiles.filter((each) => each !== tile);
  others.splice(position ?? tiles.indexOf(tile), 0, {
    ...tile,
    width: width ?? tile.width,
    height: height ?? tile.height,
  });
  return others;
}

/** One row more than fits takes the pager's place. */
export function rowsThatFit(height: number, { row_count, component }: Part): number {
  const totals = Object.keys(component.totals).length ? 1 : 0;
  const room = Math.max(3, Math.floor((height * ROW_PITCH - AROUND_ROWS) / TABLE_ROW) - totals);
  return row_count === room + 1 ? row_count : room;
}
