// Reads the column of row weights.

import { InputError } from "../errors.ts";
import { cellError, columnOf, numbersOf, type Table } from "../io/index.ts";
import { placeOf } from "./cuts.ts";

const REMEDY = "Give each row a weight of 0 or more.";

export function weightsOf(table: Table, name: string): Float32Array {
  const column = columnOf(table, name);
  const weights = new Float32Array(numbersOf(table, column, REMEDY));
  const wrong = weights.findIndex((weight) => !(weight >= 0));
  if (wrong >= 0) {
    const problem = Number.isNaN(weights[wrong]) ? "missing" : "negative";
    throw cellError(table, column, wrong, `the weight is ${problem}. ${REMEDY}`);
  }
  if (weights.some((weight) => weight > 0)) return weights;
  throw new InputError(`${placeOf(table, column.name)} gives every row a weight of 0. Some must weigh more.`);
}
