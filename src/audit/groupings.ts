// The ways in which an audit groups its rows: each attribute by itself, and their intersections.

import { type Categories, pickRows } from "../arrays.ts";
import { type Attribute, type Grouping, groupingOf } from "../data/index.ts";
import type { Table } from "../io/index.ts";
import type { AuditInput } from "../metrics/index.ts";
import type { AuditSettings } from "./options.ts";
import { referencesOf } from "./reference.ts";

export type AuditGrouping = Pick<
  AuditInput,
  "groups" | "memberships" | "groupNames" | "attribute" | "reference"
>;

export interface Groupings {
  /** The only attribute, or the intersections of several. */
  readonly whole: AuditGrouping;
  /** Empty unless there are several. */
  readonly attributes: readonly AuditGrouping[];
}

/** The intersection of the reference groups, if each attribute has one and someone is in all of them. */
function referenceOfAll(
  groups: Categories,
  attributes: readonly Attribute[],
  references: readonly (number | undefined)[],
) {
  if (references.includes(undefined)) return undefined;
  const row = groups.codes.findIndex((_, row) =>
    attributes.every(({ codes }, index) => codes[row] === references[index]),
  );
  return row < 0 ? undefined : groups.codes[row];
}

/** With an entry per row of the table of people. */
export function groupingsOf(people: Table, settings: AuditSettings): Groupings {
  const { reference = [] } = settings;
  // The schema has seen to it that some column names the groups.
  const grouping = groupingOf(people, settings) as Grouping;
  const { groups, attributes = [], memberships } = grouping;
  if (memberships) {
    const [named] = referencesOf(reference, [{ column: "group", ...groups }]);
    return { whole: { memberships, groupNames: groups.names, reference: named }, attributes: [] };
  }
  const references = referencesOf(reference, attributes);
  const each = attributes.map(({ column, names, codes }, index) => ({
    groups: codes,
    groupNames: names,
    attribute: column,
    reference: references[index],
  }));
  if (each.length === 1) return { whole: each[0], attributes: [] };
  const whole = {
    groups: groups.codes,
    groupNames: groups.names,
    reference: referenceOfAll(groups, attributes, references),
  };
  return { whole, attributes: each };
}

/** The part of an audit's input that says who is in which group, for some rows of the table of people. */
export function groupsInRows({ groups, memberships, ...grouping }: AuditGrouping, rows: Int32Array) {
  const groupCount = grouping.groupNames.length;
  return {
    ...grouping,
    groupCount,
    groups: groups && pickRows(groups, rows),
    memberships: memberships && pickRows(memberships, rows, groupCount),
  };
}
