// The one rule that chooses between models.
export { choose, excessOf, type Preference, type Validation } from "./choice.ts";
