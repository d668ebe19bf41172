/** A mistake that the caller can mend. Its message gives the place, the cause and the remedy. */
export class InputError extends Error {
  override readonly name = "InputError";
}
