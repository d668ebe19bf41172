// HTML in which every value is text unless it was built as markup here.

import { printableLine } from "../printable.ts";
import type { TextTable } from "./table.ts";

export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

/** False and undefined stand for nothing, so that a part can be conditional. */
export type Part = Markup | string | number | false | undefined | readonly Part[];

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (part === false || part === undefined) return "";
  if (typeof part === "object") return part.map(sourceOf).join("\n");
  return printableLine(String(part)).replace(/[&<>"']/g, (symbol) => `&#${symbol.charCodeAt(0)};`);
}

export const html = (pieces: TemplateStringsArray, ...parts: Part[]) =>
  new Markup(pieces.reduce((source, piece, index) => source + sourceOf(parts[index - 1]) + piece));

export const section = (title: string, intro: string, ...body: Part[]) =>
  html`<section><h2>${title}</h2>${intro !== "" && html`<p class="intro">${intro}</p>`}${body}</section>`;

export const list = (items: readonly string[], className = "") =>
  items.length > 0 && html`<ul class="${className}">${items.map((item) => html`<li>${item}</li>`)}</ul>`;

export const alert = (text: string) => html`<p class="alert">${text}</p>`;

export const figure = (title: string, caption: string, chart: Markup) =>
  html`<figure><figcaption><b>${title}</b> ${caption}</figcaption>${chart}</figure>`;

export const sideBySide = (...parts: Part[]) => html`<div class="columns">${parts}</div>`;

export const definitions = (entries: readonly (readonly [string, string])[], className = "") =>
  html`<dl class="${className}">${entries.map(([term, text]) => html`<div><dt>${term}</dt><dd>${text}</dd></div>`)}</dl>`;

/** A figure's spread, "± 0.3" or "(1.0–2.0)", is set lighter than the figure. */
function cell(text: string): Markup {
  const [, value = text, spread] = /^(\S+) ([±(].*)$/.exec(text) ?? [];
  return html`<td>${value}${spread && html` <small>${spread}</small>`}</td>`;
}

export function table({ header, rows, notes }: TextTable, markedRow?: number): Markup {
  const body = rows.map(
    ([name, ...cells], index) =>
      html`<tr class="${index === markedRow && "marked"}"><th scope="row">${name}</th>${cells.map(cell)}</tr>`,
  );
  const head = header.map((title) => html`<th scope="col">${title}</th>`);
  return html`<div class="table"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>
${notes.map((note) => html`<p class="note">${note}</p>`)}</div>`;
}
