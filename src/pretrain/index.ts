// Infomax, GRACE and SimGRACE.
export {
  type Pretraining,
  pretrainBackbone,
  pretrainingSchema,
  STRATEGIES,
  startPretraining,
} from "./pretraining.ts";
