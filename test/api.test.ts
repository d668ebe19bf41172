// The API reference is made from the comments on the exports, so each must have one.
import { expect, test } from "vitest";
import { readEntryPoints } from "../scripts/docs/exports.ts";

test.each(readEntryPoints())("every export of $specifier has a comment", ({ exports }) => {
  expect(exports.length).toBeGreaterThan(0);
  const bare = exports.filter(({ comment }) => !comment);
  expect(bare.map(({ source, name }) => `${source}: ${name}`)).toEqual([]);
});
