// Between a request and the fields of the form.
import type { When } from "./api";
import type { text } from "./words";

export type Repeat = keyof typeof text.form.repeats;
export type Test = keyof typeof text.form.tests;

export interface Timing {
  repeat: Repeat;
  time: string;
  weekday: string;
  day: string;
  cron: string;
}

export function timingOf(cron: string): Timing {
  const usual: Timing = { repeat: "custom", time: "08:00", weekday: "1", day: "1", cron };
  if (cron === "0 * * * *") return { ...usual, repeat: "hour" };
  const parts = /^(\d\d?) (\d\d?) (\*|L|1?\d|2[0-8]) \* (\*|1-5|[0-6])$/.exec(cron);
  if (!parts) return usual;
  const [, minute = "", hour = "", day = "", weekday = ""] = parts;
  const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  if (day !== "*") return weekday === "*" ? { ...usual, repeat: "month", time, day } : usual;
  if (weekday === "*" || weekday === "1-5")
    return { ...usual, repeat: weekday === "*" ? "day" : "workday", time };
  return { ...usual, repeat: "week", time, weekday };
}

export function cronOf({ repeat, time, weekday, day, cron }: Timing): string {
  if (repeat === "custom") return cron;
  if (repeat === "hour") return "0 * * * *";
  const [hour, minute] = time.split(":").map(Number);
  const days = { day: "* * *", workday: "* * 1-5", week: `* * ${weekday}`, month: `${day} * *` };
  return `${minute} ${hour} ${days[repeat]}`;
}

export const kindOf = (test: Test) =>
  test === "new_rows" ? test : test.startsWith("change_") ? "change" : "figure";

export function testOf(when: When): { test: Test | null; value: string } {
  if (!when || when === "new_rows") return { test: when ?? null, value: "" };
  const value = String(when.value);
  return when.of === "change"
    ? { test: `change_${when.op}` as Test, value: value.replace("-", "") }
    : { test: when.op as Test, value };
}

export function whenOf(test: Test, value: string, percent: boolean): When {
  if (test === "new_rows") return test;
  const op = test.replace("change_", "") as "lt";
  if (kindOf(test) === "figure") return { op, value, percent };
  return { op, of: "change", value: (op.startsWith("lt") ? "-" : "") + value.replace("-", "") };
}
