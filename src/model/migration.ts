// Brings the description of a model that an earlier release saved up to the present format.
import { z } from "zod";

const formatOneSchema = z.looseObject({
  method: z.string(),
  methodOptions: z.unknown(),
  settings: z.looseObject({ threshold: z.number() }),
});

/** In format 1 the threshold was a setting, and `fprompt` was the graph branch alone. Anything else is left to be refused. */
export function fromFormatOne(description: unknown): unknown {
  const saved = formatOneSchema.safeParse(description).data;
  if (!saved) return description;
  const { method, methodOptions, settings } = saved;
  const options = method === "fprompt" ? { ...Object(methodOptions), table: false } : methodOptions;
  return { ...saved, methodOptions: options, threshold: settings.threshold };
}
