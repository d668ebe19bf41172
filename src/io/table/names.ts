// Finds a column by its name, whatever its case and spacing.
import { InputError } from "../../errors.ts";
import { listed, quoted } from "../../wording.ts";
import { nameKey } from "./cells.ts";

export class ColumnNames {
  readonly #place: string;
  readonly #names: readonly string[];
  #exact: Map<string, number> | undefined;
  #loose: Map<string, number[]> | undefined;

  constructor(place: string, names: readonly string[]) {
    this.#place = place;
    this.#names = names;
  }

  static of(place: string, columns: readonly { readonly name: string }[]): ColumnNames {
    const names = columns.map(({ name }) => name);
    return new ColumnNames(place, names);
  }

  /** The column's position, if there is one. The exact spelling wins over a loose one. */
  find(name: string): number | undefined {
    this.#exact ??= new Map(this.#names.map((each, index) => [each, index]));
    const exact = this.#exact.get(name);
    if (exact !== undefined) return exact;
    const matches = this.#looseIndex().get(nameKey(name)) ?? [];
    if (matches.length < 2) return matches[0];
    const candidates = listed(matches.map((index) => this.#names[index]));
    throw new InputError(`${this.#place}: ${quoted(name)} could be any of ${candidates}. Spell it exactly.`);
  }

  require(name: string, remedy = "Check the spelling."): number {
    const index = this.find(name);
    if (index !== undefined) return index;
    throw new InputError(
      `${this.#place} has no column ${quoted(name)}. Its columns are ${listed(this.#names, 20)}. ${remedy}`,
    );
  }

  #looseIndex(): Map<string, number[]> {
    if (this.#loose) return this.#loose;
    const loose = new Map<string, number[]>();
    this.#names.forEach((name, index) => {
      const key = nameKey(name);
      const others = (loose.get(key) ?? []).filter((other) => this.#names[other] !== name);
      loose.set(key, [...others, index]);
    });
    this.#loose = loose;
    return loose;
  }
}
