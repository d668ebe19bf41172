// Infomax, GRACE and SimGRACE.
export * from "./pretraining.ts";
