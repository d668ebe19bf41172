// Keeps users' text from acting on a terminal.

/** Control codes, and the marks that reorder the text around them. */
const ACTIVE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const spellOut = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Spells out control codes, line breaks included. */
export const printableLine = (text: string) => text.replace(ACTIVE, spellOut);

/** Spells out control codes but keeps line breaks. JSON stays the same JSON. */
export const printable = (text: string) => text.split("\n").map(printableLine).join("\n");

export const toJson = (value: unknown) => `${printable(JSON.stringify(value, null, 2))}\n`;
