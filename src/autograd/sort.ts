// Sorting. It is a shuffle that the values choose, so its gradient is the inverse shuffle.
import { reshape } from "./rearrange.ts";
import { scope } from "./scope.ts";
import { gather, Selection } from "./selection.ts";
import { axisOf, sizeOf } from "./shape.ts";
import { Indices, type Tensor } from "./tensor.ts";

/**
 * Sorts in rising order along an axis: by default, down each column. Equal values keep their order, and NaN
 * comes last.
 */
export function sort(x: Tensor, axis = 0): Tensor {
  const { shape, size, device } = x;
  const at = axisOf("sort", shape, axis);
  return scope(() => {
    const [order, places] = [new Indices(size, device), new Indices(size, device)];
    const lengths = [sizeOf(shape, 0, at), shape[at], sizeOf(shape, at + 1)] as const;
    device.run("Sort", ...lengths, x.on(device), order.on(device), places.on(device));
    return reshape(gather(reshape(x, [size]), new Selection(size, order, places)), shape);
  }, device);
}
