// Who is known, hidden or estimated to be in which group.
export { type Disclosure, disclose, groupCodes, type Supervision } from "./disclosure.ts";
export { estimateGroups } from "./estimator.ts";
export { fitGaussians, gaussianDistances, groupMeans, mostTellingColumns, pickColumns } from "./gaussians.ts";
export { groupMembers, homophilyOf } from "./members.ts";
export { Membership } from "./membership.ts";
export { balancedAccuracyOn, estimateNotes, heldOutBalancedAccuracy } from "./reliability.ts";
