// How a caller follows long work, and stops it.
import { z } from "zod";

export interface LoadProgress {
  readonly stage: "download" | "read" | "link" | "score";
  /** The file or table in hand. */
  readonly name: string;
  /** Bytes, or rows when linking or scoring. */
  readonly done: number;
  /** 0 when it is not known. */
  readonly total: number;
}

export interface Watch {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: LoadProgress) => void;
}

export const watchFields = {
  signal: z.instanceof(AbortSignal).optional(),
  onProgress: z.custom<Watch["onProgress"]>((given) => typeof given === "function").optional(),
};
