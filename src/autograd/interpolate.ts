// Looking up rows of a table by position: an embedding for categories, and a line through knots for numbers.
import { full } from "./map.ts";
import { shapeError } from "./shape.ts";
import { noGradient, record } from "./tape.ts";
import { type Indices, Tensor } from "./tensor.ts";

/**
 * [rows, width]: the sum over a row's cells of what each reads from the table. Column c owns the table's rows from
 * `starts[c]` up to `starts[c + 1]`, which must not fall. Its cell is a position among them: 2.25 reads three quarters
 * of its row 2 and a quarter of its row 3. A position outside them reads nothing. Only the table has a gradient.
 */
export function interpolate(table: Tensor, positions: Tensor, starts: Indices): Tensor {
  const { rows, width: columns } = positions;
  if (table.shape.length !== 2 || positions.shape.length !== 2 || starts.length !== columns + 1) {
    const rule = "it needs two matrices, and one more start than the positions have columns";
    throw shapeError("interpolate", rule, table.shape, positions.shape, [starts.length]);
  }
  const { width, device } = table;
  const shared = [rows, columns, table.rows, positions.on(device), starts.on(device), width] as const;
  const out = Tensor.empty([rows, width], device);
  device.run("Interpolate", ...shared, table.on(device), out.on(device));
  const ofTable = (gradient: Tensor) => {
    const total = full(table.shape, 0, device);
    device.run("InterpolateGradient", ...shared, gradient.on(device), total.on(device));
    return total;
  };
  return record(out, [table, ofTable, [positions, starts]], noGradient("interpolate", positions));
}
