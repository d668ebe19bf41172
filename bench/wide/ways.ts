// What a task of bench:wide is: one piece of work, through the API and through the command.

/** Its work through the API, and the command's words for the same. */
export type Ways = [api: () => unknown, words: unknown[]];

/** What each task prepares is not timed. */
export type Tasks = Record<string, () => Ways | Promise<Ways>>;

export const flagsOf = (options: object) =>
  Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return value === true ? [flag] : [flag, value];
  });

/** A task for each case, named after it. */
export function tasksOf<Case>(
  prefix: string,
  cases: Record<string, Case>,
  ways: (each: Case) => Ways | Promise<Ways>,
): Tasks {
  return Object.fromEntries(
    Object.entries(cases).map(([name, each]) => [`${prefix} ${name}`, () => ways(each)]),
  );
}
