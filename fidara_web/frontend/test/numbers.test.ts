import { expect, test } from "vitest";
import type { Column } from "../src/api/types";
import { addUp, formatNumber } from "../src/format/numbers";
import { column } from "./columns";

const money = column("total", "decimal", "measure", { scale: 2 });

test.each<[string | number, Column, string | null, string, string]>([
  ["90071992547409931.25", money, "USD", "en-US", "$90,071,992,547,409,931.25"],
  ["18500.00", money, "EUR", "de-DE", "18.500,00\u00a0€"],
  ["1234567.80", money, null, "en-IN", "12,34,567.80"],
  ["12.50", money, "kg", "en-US", "12.50\u00a0kg"],
  ["12.50", money, "PCS", "en-US", "12.50\u00a0PCS"],
  ["6670.6248", column("fee", "decimal", "measure", { scale: 4 }), "USD", "en-US", "$6,670.62"],
  ["6670.6248", column("fee", "decimal", "measure", { scale: 4 }), "KWD", "en-US", "KWD\u00a06,670.625"],
  ["12.3456", column("price", "decimal", "detail", { scale: 4 }), "USD", "en-US", "$12.3456"],
  ["-0.00", money, null, "en-US", "0.00"],
  ["9007199254740993", column("units", "integer", "measure"), null, "en-US", "9,007,199,254,740,993"],
  ["9007199254740993", column("id", "integer", "detail"), null, "en-US", "9007199254740993"],
  [10042, column("CustomerId", "number", "detail"), null, "en-US", "10042"],
  [2024, column("founded_year", "integer", "detail"), null, "en-US", "2024"],
  [1999, column("first", "integer", "measure", { source: "films.release_year" }), null, "en-US", "1999"],
  [2024, column("orders_this_year", "integer", "measure"), null, "en-US", "2,024"],
  [12000, column("paid", "integer", "detail"), null, "en-US", "12,000"],
  ["0.2534", column("rate", "decimal", "measure", { percent: true }), null, "en-US", "25.3%"],
  ["0.00004", column("rate", "decimal", "measure", { percent: true }), null, "en-US", "0.004%"],
  ["0.1", column("up", "decimal", "measure", { percent: true, compares: "growth" }), null, "en-US", "+10.0%"],
  ["1234.5678901234", column("mean", "decimal", "measure", { scale: 10 }), null, "en-US", "1,234.57"],
  ["0.0001234567", column("mean", "decimal", "measure", { scale: 10 }), null, "en-US", "0.000123"],
  [
    "1.084215",
    column("rate", "decimal", "detail", { scale: 6, source: "rates.rate" }),
    null,
    "en-US",
    "1.084215",
  ],
  ["n/a", money, null, "en-US", "n/a"],
])("%s is written exactly", (value, of, unit, locale, expected) => {
  expect(formatNumber(value, of, unit, locale)).toBe(expected);
});

test("sums are exact", () => {
  expect(addUp(["0.10", "0.2"])).toBe("0.30");
  expect(addUp(["9007199254740993", 2])).toBe("9007199254740995");
  expect(addUp(["-0.75", "0.70"])).toBe("-0.05");
});
