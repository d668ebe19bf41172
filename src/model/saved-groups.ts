// Finds a new table's groups among a model's own, for the methods that read them to predict.
import { type Categories, recoded, UNKNOWN } from "../arrays.ts";
import { type Graph, type GroupRule, groupRuleOf } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { nameKey, valueKey } from "../io/index.ts";
import { counted, listed } from "../wording.ts";

/** An intersection's name holds column names too, so spacing does not count. */
const groupKey = (name: string) => valueKey(name).replace(/[\s_]/g, "");

const ruleKey = ({ sensitive, cut }: GroupRule) =>
  [sensitive.map(nameKey), cut.map(groupKey).sort()].join("\n");

/** A graph that was loaded without the model's help may have been grouped in another way, or not at all. */
export function groupsByRule(
  { name, schema, groups }: Pick<Graph, "name" | "schema" | "groups">,
  rule: GroupRule,
): Categories {
  if (groups && ruleKey(groupRuleOf(schema)) === ruleKey(rule)) return groups;
  const cuts = rule.cut.length > 0 ? ` and cut ${listed(rule.cut)}` : " and no cut";
  throw new InputError(
    `This model reads each person's group, and ${name} was not grouped as in training. ` +
      `Load it with sensitive ${listed(rule.sensitive)}${cuts}, or hand the model { nodes, edges } to read.`,
  );
}

/** Each row's position in `names`, or UNKNOWN. */
export function matchGroups(
  groups: Categories,
  names: readonly string[],
): { codes: Int32Array; notes: string[] } {
  const keys = names.map(groupKey);
  const positions = groups.names.map((name) =>
    names.includes(name) ? names.indexOf(name) : keys.indexOf(groupKey(name)),
  );
  const codes = recoded(groups.codes, positions);
  const unknown = codes.filter((code) => code === UNKNOWN).length;
  const note = `${counted(unknown, "row")} in none of the model's groups (${listed(names)}), scored as of unknown group.`;
  return { codes, notes: unknown > 0 ? [note] : [] };
}
