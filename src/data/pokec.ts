// Builds a regional benchmark from SNAP's raw Pokec files, as the FPrompt paper's Appendix A.2 describes.
import { readFile } from "node:fs/promises";
import { z } from "zod";
import { InputError } from "../errors.ts";
import { watchFields } from "../io/index.ts";
import { parseOptions } from "../options.ts";
import { counted, listed, quoted } from "../wording.ts";
import { FIELDS, type Field, readProfiles, readRelationships } from "./pokec-files.ts";

const LABEL = "I_am_working_in_field";
const NUMBERS = ["user_id", "public", "completion_percentage", "gender", "AGE"] as const;
const FIRST_COLUMNS = [...NUMBERS, "region", LABEL];
const UNLABELLED = -1;

const path = z.string().min(1);

export const pokecSchema = z.strictObject({
  profiles: path.describe("SNAP's soc-pokec-profiles.txt.gz"),
  relationships: path.describe("SNAP's soc-pokec-relationships.txt.gz"),
  province: z.string().min(1).describe('what the region starts with, as in "presovsky kraj"'),
  vocabulary: path.describe('JSON file of the values that become columns: { "hobbies": ["kino"] }'),
  labels: path.describe('JSON file of the label of each working field: { "studujem": 0 }'),
  ...watchFields,
});

const vocabularySchema = z.partialRecord(z.enum(FIELDS), z.array(z.string().min(1)));
const labelsSchema = z.record(z.string(), z.int().min(UNLABELLED));

export interface PokecBenchmark {
  readonly header: readonly string[];
  /** Null where a profile gives no number. */
  readonly rows: readonly (readonly (number | null)[])[];
  /** Pairs of user ids. */
  readonly edges: readonly (readonly [number, number])[];
  readonly summary: readonly string[];
}

interface Person {
  readonly numbers: readonly (number | null)[];
  readonly label: number;
  readonly hasUnmappedField: boolean;
  readonly indicators: Uint8Array;
}

async function readJson<Schema extends z.ZodType>(file: string, schema: Schema): Promise<z.output<Schema>> {
  const text = new TextDecoder().decode(await readFile(file));
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new InputError(`${file} is not the JSON that is needed. ${cause}`);
  }
}

async function readColumns(file: string): Promise<{ field: Field; value: string }[]> {
  const columns = Object.entries(await readJson(file, vocabularySchema)).flatMap(([field, values]) =>
    values.map((value) => ({ field: field as Field, value })),
  );
  const names = [...FIRST_COLUMNS, ...columns.map(({ value }) => value)];
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated)
    throw new InputError(`${file} would give two columns the name ${quoted(repeated)}. Keep one.`);
  return columns;
}

/** The people of the province, by district, with the largest district first. */
async function readDistricts(options: z.output<typeof pokecSchema>) {
  const columns = await readColumns(options.vocabulary);
  const labels = new Map(Object.entries(await readJson(options.labels, labelsSchema)));
  const districts = new Map<string, Person[]>();
  await readProfiles(options.profiles, options, (profile) => {
    const region = profile.text("region");
    if (!region.startsWith(options.province)) return;
    const working = profile.text(LABEL);
    const people = districts.get(region) ?? [];
    districts.set(region, people);
    people.push({
      numbers: NUMBERS.map((name) => profile.number(name)),
      label: Math.min(labels.get(working) ?? UNLABELLED, 1),
      hasUnmappedField: working !== "" && !labels.has(working),
      indicators: Uint8Array.from(columns, ({ field, value }) => +profile.text(field).includes(value)),
    });
  });
  return { columns, districts: [...districts].sort(([, a], [, b]) => b.length - a.length) };
}

/** Both files are streamed, so memory holds one province. Its two largest districts are the groups. */
export async function buildPokec(given: z.input<typeof pokecSchema>): Promise<PokecBenchmark> {
  const options = parseOptions(pokecSchema, given);
  const { columns, districts } = await readDistricts(options);
  if (districts.length < 2) {
    const found = districts.length > 0 ? `only ${listed(districts.map(([name]) => name))}` : "no region";
    throw new InputError(
      `In ${options.profiles}, ${found} starts with ${quoted(options.province)}, and two are needed. Write it as the file does: "presovsky kraj".`,
    );
  }
  const kept = districts.slice(0, 2);
  const people = kept.flatMap(([, members], region) => members.map((person) => ({ ...person, region })));
  const rows = people
    .map(({ numbers, region, label, indicators }) => [...numbers, region, label, ...indicators])
    .sort((a, b) => Number(a[0]) - Number(b[0]));

  const ids = new Set(rows.map(([id]) => id));
  const edges: [number, number][] = [];
  await readRelationships(options.relationships, options, (from, to) => {
    if (ids.has(from) && ids.has(to)) edges.push([from, to]);
  });

  const rowsWhere = (holds: (person: Person) => boolean) => counted(people.filter(holds).length, "row");
  const [zero, one, none] = [0, 1, UNLABELLED].map((label) => rowsWhere((person) => person.label === label));
  return {
    header: [...FIRST_COLUMNS, ...columns.map(({ value }) => value)],
    rows,
    edges,
    summary: [
      ...kept.map(
        ([name, { length }], region) => `Region ${region} is ${quoted(name)}: ${counted(length, "row")}.`,
      ),
      `Label 0: ${zero}; 1: ${one}; -1: ${none}, counting ${rowsWhere((person) => person.hasUnmappedField)} with a working field that ${options.labels} lacks.`,
      `${counted(edges.length, "link")} among them, each direction counted.`,
    ],
  };
}
