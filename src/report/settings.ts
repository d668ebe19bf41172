// Options as lines of text.

const isNested = (value: unknown): value is object =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Nested options get dotted names. Callbacks, signals and options left unset are skipped. */
export function settingEntries(settings: object, prefix = ""): [name: string, value: string][] {
  return Object.entries(settings).flatMap(([name, value]): [string, string][] => {
    if (isNested(value)) return settingEntries(value, `${prefix}${name}.`);
    if (value === undefined || typeof value === "function" || value instanceof AbortSignal) return [];
    const textOf = (item: unknown) => (typeof item === "object" ? JSON.stringify(item) : String(item));
    return [[prefix + name, [value].flat().map(textOf).join(", ")]];
  });
}
