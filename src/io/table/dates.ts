// Reads dates as days since 1970.

export type DateOrder = "day-first" | "month-first";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const TIME = /[T ](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([AP]M)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/i;
const DATE = /^(\d{1,4}|[a-z]{3,9})([-/. ])(\d\d?|[a-z]{3,9})(?:\2|, )(\d{1,4})$/i;
export const LONGEST_DATE = 50;
export const YEAR_FIRST = /^\d{4}-/;

/** Whether it is written as a date, though perhaps of a day or an hour that there is not. */
export const looksLikeDate = (text: string) => DATE.test(text.replace(TIME, "")) && /\d{4}/.test(text);

/** NaN for what is no date, and for `01/02/2024` unless the order is given. A time with no zone is UTC. */
export function dayOf(text: string, order?: DateOrder): number {
  if (order || YEAR_FIRST.test(text)) return dayInOrder(text, order ?? "day-first");
  const readings = [dayInOrder(text, "day-first"), dayInOrder(text, "month-first")].filter(Number.isFinite);
  return new Set(readings).size === 1 ? readings[0] : Number.NaN;
}

export const isDate = (text: string) =>
  !Number.isNaN(dayOf(text, "day-first")) || !Number.isNaN(dayOf(text, "month-first"));

/** The order that a column's dates prove, as `31/01/2024` does. */
export function provenOrder(texts: readonly string[]): DateOrder | undefined {
  for (const text of texts) {
    const dayFirst = !Number.isNaN(dayOf(text, "day-first"));
    if (dayFirst === Number.isNaN(dayOf(text, "month-first"))) return dayFirst ? "day-first" : "month-first";
  }
  return undefined;
}

function dayInOrder(text: string, order: DateOrder): number {
  if (text.length < "1/1/2024".length) return Number.NaN;
  const time = text.length < LONGEST_DATE ? TIME.exec(text) : null;
  const parts = DATE.exec(text.slice(0, time?.index));
  if (!parts) return Number.NaN;
  const [, first, separator, second, third] = parts;
  const isName = (part: string) => Number.isNaN(Number(part));
  // Dates with dots are day first wherever they are used.
  const dayFirst = !isName(first) && (isName(second) || separator === "." || order === "day-first");
  const yearFirst = first.length === 4 && !isName(first);
  const [year, month, day] = yearFirst
    ? [first, second, third]
    : dayFirst
      ? [third, second, first]
      : [third, first, second];
  // A year of two digits could be in either century.
  if (year.length !== 4) return Number.NaN;

  const monthIndex = isName(month) ? MONTHS.indexOf(month.slice(0, 3).toLowerCase()) : Number(month) - 1;
  // Date.UTC would take the year 0001 for 1901.
  const midnight = new Date(0);
  midnight.setUTCFullYear(Number(year), monthIndex, Number(day));
  if (midnight.getUTCMonth() !== monthIndex) return Number.NaN;
  return midnight.getTime() / 86_400_000 + (time ? minutesOf(time) / 1440 : 0);
}

function minutesOf([, hour, minute, second = "0", half, zone = ""]: RegExpExecArray): number {
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const [, sign, zoneHours = "0", zoneMinutes = "0"] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  const offset = (sign === "-" ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  const minutes = 60 * hours + Number(minute) + Number(second) / 60;
  // A leap second is the 60th, and 24:00 ends the day.
  const isTime =
    Number(minute) < 60 && Number(second) < 61 && (half ? Number(hour) <= 12 : Math.floor(minutes) <= 1440);
  const isZone = Number(zoneHours) < 24 && Number(zoneMinutes) < 60;
  return isTime && isZone ? minutes - offset : Number.NaN;
}
