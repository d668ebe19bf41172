// What a model leans on, and which of its inputs stand in for a group.
import type { Explanation } from "../explain/index.ts";
import { groupLabel } from "../metrics/index.ts";
import { counted, NO_VALUE, percent, quoted } from "../wording.ts";
import { barChart } from "./charts.ts";
import { figure, type Markup, type Part, section, sideBySide, table } from "./html.ts";
import { asNumber, dot, frame, level, line, linearAxis, svg } from "./plot.ts";
import { inWords } from "./policy-sentences.ts";
import { ACCENT, FAINT } from "./style.ts";

type Input = Explanation["inputs"][number];
type Attribute = Explanation["attributes"][number];
type Shape = NonNullable<Input["shape"]>;

const MOST_INPUTS = 12;
const MOST_SHAPES = 8;
/** An input with less than this share of the largest importance is too slight to draw or to name. */
const SLIGHT = 0.05;
/** An AUC from which a column tells of the group beyond the noise of a sample. */
const REVEALING = 0.6;
/** Numbers with this few values are drawn as categories are. */
const FEW_VALUES = 3;
const DAY_MS = 86_400_000;

const signed = (effect: number) => {
  const size = Math.abs(effect).toFixed(2);
  return Number(size) === 0 ? size : `${effect < 0 ? "−" : "+"}${size}`;
};

function valueText(value: Input["reference"], dated: Input["dated"]): string {
  if (typeof value !== "number") return value ?? "(blank)";
  return dated ? new Date(value * DAY_MS).toISOString().slice(0, 10) : asNumber(Number(value.toPrecision(6)));
}

const notable = (inputs: readonly Input[]) =>
  inputs.filter(({ importance }) => importance > SLIGHT * inputs[0].importance);

/** Values stand evenly spaced, as they cut the rows into like counts. So a long tail does not crowd the rest out. */
function curveChart(points: Shape, { dated }: Input, span: readonly number[]): Markup {
  const last = points.length - 1;
  const rounded = (value: Input["reference"]) => (dated ? value : Number(Number(value).toPrecision(4)));
  const across = {
    ticks: [
      ...new Set((dated ? [0, 2, 4] : [0, 1, 2, 3, 4]).map((quarter) => Math.round((quarter * last) / 4))),
    ],
    label: (position: number) => valueText(rounded(points[position].value), dated),
    place: (position: number) => position / last,
  };
  const { area, at, axes } = frame(across, linearAxis(span, asNumber), 100, 44);
  const places = points.map(({ effect }, position) => at(position, effect));
  const dots = places.map((place) => dot(place, ACCENT, 2));
  return svg(
    area.bottom + 24,
    axes,
    level(area, at(0, 0)[1], FAINT),
    line(places, ACCENT, { width: 2 }),
    dots,
  );
}

function shapeFigure(input: Input, span: readonly number[]): Part {
  const { name, shape = [], reference, dated } = input;
  const numbers = shape.filter(({ value }) => typeof value === "number");
  const caption = `Against ${valueText(reference, dated)}.`;
  if (numbers.length <= FEW_VALUES) {
    const bars = shape.map(({ value, effect }) => ({ name: valueText(value, dated), value: effect }));
    return figure(name, caption, barChart(bars, signed, span));
  }
  const blank = shape.find(({ value }) => value === null);
  const ofBlank = blank ? ` A blank counts ${signed(blank.effect)}.` : "";
  return figure(name, caption + ofBlank, curveChart(numbers, input, span));
}

function inputsSection(inputs: readonly Input[]): Part {
  const drawn = notable(inputs)
    .filter(({ shape }) => shape)
    .slice(0, MOST_SHAPES);
  const span = [0, ...drawn.flatMap(({ shape = [] }) => shape.map(({ effect }) => effect))];
  const bars = inputs.slice(0, MOST_INPUTS).map(({ name, importance }) => ({ name, value: importance }));
  const only =
    inputs.length > bars.length
      ? ` These are the first ${bars.length} of ${counted(inputs.length, "input")}.`
      : "";
  return section(
    "What the model leans on",
    "Effects are in log-odds of the favourable outcome: +0.7 doubles the odds. A column's chart changes that column alone, in a typical person who was barely approved. Its values are spaced by rank.",
    sideBySide(
      figure(
        "Importance",
        `How far an input usually moves a person's score.${only}`,
        barChart(bars, (value) => value.toFixed(2)),
      ),
      drawn.map((input) => shapeFigure(input, span)),
    ),
  );
}

const sidesOf = ({ column, favoured, other }: Attribute) =>
  [favoured, other].map((name) => quoted(groupLabel(name, column)));

const mostRevealing = ({ inputs }: Attribute) =>
  inputs
    .filter(({ reveals }) => (reveals ?? 0) >= REVEALING)
    .sort((a, b) => (b.reveals ?? 0) - (a.reveals ?? 0));

/** The columns that reveal most, then those that carry most, and the rest as one row, so that the gaps add up. */
function proxyTable(attribute: Attribute): Part {
  const { inputs, together, gap } = attribute;
  const [favoured, other] = sidesOf(attribute);
  const shown = [...new Set([...mostRevealing(attribute).slice(0, MOST_INPUTS / 2), ...inputs])].slice(
    0,
    MOST_INPUTS,
  );
  const rest = inputs.filter((input) => !shown.includes(input));
  const restGap = rest.reduce((total, input) => total + input.gap, 0);
  return table({
    header: ["Input", `Reveals ${attribute.column} (AUC)`, "Part of the gap"],
    rows: [
      ...shown.map(({ name, reveals, gap }) => [name, percent(reveals), signed(gap)]),
      ...(rest.length > 0 ? [[counted(rest.length, "other input"), NO_VALUE, signed(restGap)]] : []),
      ["All together", percent(together), signed(gap)],
    ],
    notes: [
      `The gap is the mean log-odds of ${favoured}, the most approved, minus that of ${other}, the least.`,
    ],
  });
}

export function explanationSections({ inputs, attributes }: Explanation): Part {
  const intro =
    "A model need not read a sensitive column to treat its groups differently. The AUC says how well a column tells two groups apart: 50 is a guess, and 100 is always right. Figures are from samples of all rows.";
  return (
    notable(inputs).length > 0 && [
      inputsSection(inputs),
      attributes.length > 0 &&
        section("What stands in for the group", intro, sideBySide(attributes.map(proxyTable))),
    ]
  );
}

function proxyFinding(attribute: Attribute): string {
  const { together, gap, inputs } = attribute;
  const [favoured, other] = sidesOf(attribute);
  const alone = mostRevealing(attribute)
    .slice(0, 3)
    .map(({ name, reveals }) => `${quoted(name)} (${percent(reveals)}%)`);
  const carriers = inputs
    .slice(0, 3)
    .filter((input) => Math.abs(input.gap) >= Math.max(0.01, Math.abs(inputs[0].gap) / 4))
    .map((input) => `${quoted(input.name)} carries ${signed(input.gap)}`);
  const barely = together < REVEALING ? "barely " : "";
  return [
    `Together the columns ${barely}tell ${favoured} from ${other}, with an AUC of ${percent(together)}%.`,
    alone.length > 0 && `Most telling alone: ${inWords(alone)}.`,
    carriers.length > 0 && `Of the gap of ${signed(gap)} in their mean log-odds, ${inWords(carriers)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function explanationFindings({ inputs, attributes }: Explanation): string[] {
  const leading = notable(inputs).slice(0, 3);
  if (leading.length === 0) return [];
  return [
    `Scores depend most on ${inWords(leading.map(({ name }) => quoted(name)))}.`,
    ...attributes.map(proxyFinding),
  ];
}
