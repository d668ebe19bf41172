// Scores newcomers against a known graph. Each attaches to it alone, so no score depends on the rest of a batch.
import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { pickRows } from "../../arrays.ts";
import { type Scope, Selection } from "../../autograd/index.ts";
import { checkNoShift, type Encoded, loadGraphForSchema, withTrainedWeight } from "../../data/index.ts";
import { InputError, option } from "../../errors.ts";
import { type Reason, reasonsField } from "../../explain/index.ts";
import { IdIndex, watchFields } from "../../io/index.ts";
import { parseOptions } from "../../options.ts";
import { DeviceGraph, Scorer, YIELD_INTERVAL_MS } from "../../training/index.ts";
import { quoted } from "../../wording.ts";
import type { ModelState } from "../model-file.ts";
import { acceptShiftField, checkNoEmptyRow, rowNameIn, type TableSource } from "../model-input.ts";
import { predictionsOf, type ScoredTable } from "../predictions.ts";
import { measureReach } from "../probe.ts";
import { Reasoner } from "../reasons.ts";
import { attachmentOf, idSchema, linksSchema, readAttachments } from "./given-attachment.ts";
import { type KnownGraph, readRows } from "./known-graph.ts";
import { NearestAttachment } from "./nearest-attachment.ts";
import { type Attachment, Neighbourhoods } from "./neighbourhood.ts";
import { type Newcomer, rowReader, tableReader } from "./newcomer.ts";

const scoreSchema = z.strictObject({
  id: idSchema.optional(),
  links: linksSchema.optional(),
  reasons: reasonsField,
});
const watchSchema = z.strictObject({ acceptShift: acceptShiftField, reasons: reasonsField, ...watchFields });

/** What `Predictions` holds, for one row. */
export interface Decision {
  readonly score: number;
  /** One of the label's own values. */
  readonly prediction: string;
  /** By the label's values. */
  readonly probabilities: Readonly<Record<string, number>>;
  /** With `reasons`: the inputs that most lowered the chance of the favourable decision, the strongest first. */
  readonly reasons?: readonly Reason[];
  /** The columns whose value lay far beyond all that training saw. */
  readonly outOfRange: readonly string[];
  readonly notes: readonly string[];
}

const UNLINKED: Attachment = { links: new Map() };

/** Only a net, for a context that its user forgets to dispose of. */
const forgotten = new FinalizationRegistry<Scope>((owner) => owner.dispose());

/** A known graph, prepared by `model.context` so that each newcomer is scored quickly and alone. */
export class Context {
  /** What was read, imputed and linked in the known graph, and what the model did not know of it. */
  readonly summary: readonly string[];
  readonly #state: ModelState;
  readonly #known: KnownGraph;
  readonly #owner: Scope;
  readonly #scorer: Scorer;
  readonly #reach: number;
  readonly #index: IdIndex;
  readonly #neighbourhoods: Neighbourhoods;
  readonly #nearest: NearestAttachment | undefined;
  readonly #read: ReturnType<typeof rowReader>;
  #madeReasoner: Reasoner | undefined;

  constructor(state: ModelState, known: KnownGraph, owner: Scope) {
    const { blueprint, weights } = state;
    const { search, ids } = known;
    forgotten.register(this, owner);
    this.summary = [...known.summary, ...known.notes];
    this.#state = state;
    this.#known = known;
    this.#owner = owner;
    this.#scorer = owner.run(() => Scorer.restored(blueprint, weights));
    this.#reach = measureReach(this.#scorer, blueprint);
    this.#index = new IdIndex(ids);
    this.#neighbourhoods = new Neighbourhoods(known.links);
    this.#nearest = search && owner.run(() => new NearestAttachment(search.points, ids, search.nearest));
    this.#read = rowReader(state, known.schema.id);
  }

  /** One newcomer, at once. A model that was trained on given edges needs its `links`, be they none. */
  score(row: object, given: z.input<typeof scoreSchema> = {}): Decision {
    const { id, links, reasons } = parseOptions(scoreSchema, given);
    if ((this.#state.linkRule.kind === "given") !== (links !== undefined)) {
      throw new InputError(
        links
          ? "The model was trained without an edge list, and links rows by its own rule. Leave out links."
          : "The model was trained on given edges. Pass { links: [ids] }, with an empty list for someone who has none.",
      );
    }
    const { newcomer, notes, far } = this.#read(row, id);
    this.#refuseKnown(newcomer.id);
    const attachment = links && attachmentOf(links, this.#index, this.#known);
    const { encoding } = this.#state;
    checkNoEmptyRow(
      { cells: newcomer.cells, encoding },
      () => "The row",
      () => this.#reads(attachment),
    );
    const probabilities = this.#probabilities(newcomer, attachment, this.#neighbourhoods);
    const { classes, scores, decisions } = this.#decide([newcomer.id ?? "0"], probabilities, notes, far);
    return {
      score: scores[0],
      prediction: classes[decisions[0]],
      probabilities: Object.fromEntries(classes.map((name, label) => [name, probabilities[label]])),
      ...(reasons && { reasons: this.#reasonsFor(newcomer, probabilities, reasons) }),
      outOfRange: far.get(0) ?? [],
      notes,
    };
  }

  /** A table of newcomers. Each gets the very score that `score` would give it. */
  async predict(source: TableSource, given: z.input<typeof watchSchema> = {}): Promise<ScoredTable> {
    const { acceptShift, reasons, ...watch } = parseOptions(watchSchema, given);
    const rows = await readRows(source, this.#state, watch);
    if (!acceptShift) checkNoShift(rows, this.#state.encoding);
    const { newcomerAt, input } = tableReader(this.#state, rows);
    if (rows.schema.id !== undefined) for (const id of rows.ids) this.#refuseKnown(id);
    const edges =
      source.edges === undefined
        ? undefined
        : await readAttachments(
            source.edges,
            this.#known,
            rows,
            withTrainedWeight(this.#state.linkRule, {
              ...parseOptions(loadGraphForSchema, source),
              ...watch,
            }),
          );
    if (edges?.links.neighbours.length === 0) throw unlinkedContext(this.#known.name);
    const neighbourhoods = edges ? new Neighbourhoods(edges.links) : this.#neighbourhoods;

    checkNoEmptyRow(input, rowNameIn(rows), (row) => this.#reads(edges?.attachments[row]));
    const { classCount } = this.#state.blueprint;
    const probabilities = new Float32Array(rows.nodeCount * classCount);
    let yieldedAt = performance.now();
    for (let row = 0; row < rows.nodeCount; row++) {
      watch.signal?.throwIfAborted();
      probabilities.set(
        this.#probabilities(newcomerAt(row), edges?.attachments[row], neighbourhoods),
        row * classCount,
      );
      if (performance.now() - yieldedAt < YIELD_INTERVAL_MS && row + 1 < rows.nodeCount) continue;
      watch.onProgress?.({ stage: "score", name: rows.name, done: row + 1, total: rows.nodeCount });
      await setImmediate();
      yieldedAt = performance.now();
    }
    const predictions = this.#decide(
      rows.ids,
      probabilities,
      [...input.notes, ...(edges?.notes ?? [])],
      input.far,
    );
    const explained =
      reasons &&
      (await this.#reasoner.explain({ ...input, probabilities }, reasons, { ...watch, singly: true }));
    return {
      ...predictions,
      ...(explained || {}),
      summary: [...rows.summary, ...(edges?.summary ?? [])],
      computedOn: this.#owner.device.describe(),
    };
  }

  dispose(): void {
    this.#owner.dispose();
    this.#owner.device.trim();
  }

  get #reasoner(): Reasoner {
    this.#madeReasoner ??= new Reasoner(this.#scorer, this.#state);
    return this.#madeReasoner;
  }

  #reasonsFor({ cells, group }: Newcomer, probabilities: Float32Array, most: number): Reason[] {
    const effects = this.#reasoner.effects({ cells, groups: Int32Array.of(group), probabilities });
    return this.#reasoner.reasons(effects, most);
  }

  #probabilities(
    newcomer: Newcomer,
    given: Attachment | undefined,
    neighbourhoods: Neighbourhoods,
  ): Float32Array {
    if (this.#owner.disposed) throw new InputError("This context was disposed of. Prepare it again.");
    const known = this.#known;
    const { encoding } = known;
    // The mask's draws follow the ids. Without one, a newcomer is the row that would come next.
    const id = newcomer.id ?? String(known.nodeCount);
    const attach = () => given ?? (newcomer.linking && this.#nearest?.attach(newcomer.linking, id));
    const attachment = (this.#scorer.readsLinks && attach()) || UNLINKED;
    const { rows, links } = neighbourhoods.around(attachment, this.#reach);

    const ids = [id];
    for (let node = 1; node < rows.length; node++) ids.push(known.ids[rows[node]]);
    const cells = pickRows(known.cells, rows, newcomer.cells.length);
    cells.set(newcomer.cells);
    const groups = known.groups && pickRows(known.groups, rows).fill(newcomer.group, 0, 1);
    return this.#owner.keep(() => {
      const graph = new DeviceGraph({ ids, links, cells, encoding, groups });
      return this.#scorer.probabilities(graph, Selection.of([graph.order.positions[0]], graph.nodeCount));
    });
  }

  #decide(
    ids: readonly string[],
    probabilities: Float32Array,
    notes: readonly string[],
    outOfRange: Encoded["far"],
  ) {
    const { classes, blueprint } = this.#state;
    return predictionsOf(
      { ids, classes: classes.names, probabilities, notes, outOfRange },
      blueprint.threshold,
    );
  }

  #reads(attachment: Attachment | undefined): boolean {
    return this.#scorer.readsLinks && (attachment?.links.size ?? 0) > 0;
  }

  #refuseKnown(id: string | undefined): void {
    if (id === undefined || this.#known.ids[this.#index.rowOf(id)] !== id) return;
    throw new InputError(
      `The id ${quoted(id)} is in ${this.#known.name} already. Give the newcomer an id of its own, or score that graph without a context.`,
    );
  }
}

const unlinkedContext = (name: string) =>
  new InputError(
    `The model was trained on given edges, and none joins two rows of ${name}. List them in ${option("edges")}.`,
  );
