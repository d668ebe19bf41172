// How counts and users' own text appear in messages.

/** "1 row", "30,000 rows". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  const digits = String(count).replace(/\B(?=(\d{3})+$)/g, ",");
  return `${digits} ${count === 1 ? noun : plural}`;
}

/** Users' text in quotes, shortened, with nothing left in it that a terminal would obey. */
export function quoted(text: string): string {
  const short = text.length > 60 ? `${text.slice(0, 57)}...` : text;
  return JSON.stringify(short.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\ufffd"));
}

/** The first few of some texts, quoted. */
export function listed(texts: readonly string[], shown = 8): string {
  const first = texts.slice(0, shown).map(quoted).join(", ");
  return texts.length > shown ? `${first} and ${texts.length - shown} more` : first;
}

/** Stands in for a figure that is undefined. */
export const NO_VALUE = "–";

/** A fraction as a percentage, without the sign. */
export const percent = (fraction: number | null) =>
  fraction === null ? NO_VALUE : (100 * fraction).toFixed(1);
