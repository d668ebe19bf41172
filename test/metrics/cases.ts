/** Builds two-class decisions from `[count, group, label, prediction]` blocks. */
export function decisionsOf(blocks, overrides = {}) {
  const rows = blocks.flatMap(([count, ...row]) => Array(count).fill(row));
  const column = (index) => Int32Array.from(rows, (row) => row[index]);
  return {
    groups: column(0),
    labels: column(1),
    predictions: column(2),
    classCount: 2,
    groupCount: Math.max(...blocks.map(([, group]) => group)) + 1,
    favourable: 1,
    ...overrides,
  };
}

/** Selection rates 0.5 and 0.4, true positive rates 0.8 and 0.4, false positive rates 0.2 and 0.4. */
export const UNEQUAL = [
  [8, 0, 1, 1],
  [2, 0, 1, 0],
  [2, 0, 0, 1],
  [8, 0, 0, 0],
  [4, 1, 1, 1],
  [6, 1, 1, 0],
  [4, 1, 0, 1],
  [6, 1, 0, 0],
];
