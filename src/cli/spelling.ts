// Spells options as the flags that would be typed in a shell.

export const kebabCase = (field: string) => field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const word = (text: string) => (/^[\w.,=/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

export function flagsOf([field, value]: [string, unknown]): string[] {
  const name = kebabCase(field);
  if (value === undefined || value === null) return [];
  if (typeof value === "boolean") return [value ? `--${name}` : `--no-${name}`];
  const isRecord = typeof value === "object" && !Array.isArray(value);
  const texts = isRecord ? Object.entries(value).map((entry) => entry.join("=")) : [String(value)];
  return texts.map((text) => `--${name} ${word(text)}`);
}

/** What `quoted` writes. */
const QUOTED = /"(?:[^"\\\p{Cc}]|\\["\\]|\\u[\da-f]{4})*"/u.source;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]\d+)?/.source;
/** What `option` writes: a name, and perhaps an entry of it or its value. */
const OPTION = `(?<![^\\s(])\`([a-z]\\w*)(?:\\.([\\w.]+)|: (${QUOTED}|${NUMBER}|true|false))?\``;

/** Respells each `option` in a message. Quoted text is the user's own, so it is matched only to be passed over. */
export function withFlags(message: string): string {
  return message.replace(new RegExp(`${QUOTED}|${OPTION}`, "gu"), (found, field, entry, value) => {
    if (field === undefined) return found;
    return flagsOf([field, value === undefined ? (entry ?? true) : JSON.parse(value)]).join(" ");
  });
}
