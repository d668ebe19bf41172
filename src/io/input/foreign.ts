// Formats that are not read. Each is named, with the line that converts it.
import { InputError } from "../../errors.ts";
import { counted } from "../../wording.ts";

const python = (line: string) => `Convert it in Python: ${line}`;
const viaPandas = (reader: string) => python(`pandas.${reader}.to_csv("out.csv", index=False)`);
const viaNetworkx = (reader: string) => python(`networkx.write_edgelist(networkx.${reader}, "edges.txt")`);

/** What a file is, and what to do about it. */
type Format = readonly [name: string, remedy: string];

const PYTORCH: Format = [
  "a PyTorch file",
  python(
    'd = torch.load(path, weights_only=False); numpy.savez("graph.npz", x=d.x, y=d.y, edge_index=d.edge_index)',
  ),
];

/** By a file's first bytes, read as Latin-1. */
const BY_START: readonly (readonly [RegExp, ...Format])[] = [
  [
    /^MATLAB \d/,
    "a MATLAB file",
    python('scipy.sparse.save_npz("edges.npz", scipy.sparse.csr_matrix(scipy.io.loadmat(path)["A"]))'),
  ],
  [/^\x80.\x8a\nl\xfc\x9cF/s, ...PYTORCH],
  [/^\x80[^ -\xff]/, "a Python pickle", viaPandas("read_pickle(path)")],
  [/^\x89HDF/, "an HDF5 file", viaPandas("read_hdf(path)")],
  [/^ARROW1/, "an Arrow or Feather file", viaPandas("read_feather(path)")],
  [/^<stata_dta>/, "a Stata file", viaPandas("read_stata(path)")],
  [/^\$FL[23]@/, "an SPSS file", viaPandas("read_spss(path)")],
  [/^.{12}\xc2\xea\x81`/s, "a SAS file", viaPandas("read_sas(path)")],
  [/^(RDX\d\n)?X\n\0/, "an R file", 'Convert it in R: write.csv(table, "out.csv", row.names = FALSE)'],
  [/^SQLite format/, "an SQLite database", 'Export a table: sqlite3 -header -csv FILE "select * from TABLE"'],
  [/^\xd0\xcf.\xe0/, "an .xls workbook, or one with a password", "Save it as .xlsx, with no password."],
  [
    /^(BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd|7z\xbc\xaf|Rar!|.{257}ustar(\0| {2}\0))/s,
    "an archive",
    "Unpack it first.",
  ],
  [
    /^[ \t]*@relation\s[\s\S]*^[ \t]*@attribute\s/im,
    "an ARFF file",
    python(
      "t = pandas.DataFrame(scipy.io.arff.loadarff(path)[0]); " +
        't.map(lambda v: v.decode() if isinstance(v, bytes) else v).to_csv("out.csv", index=False)',
    ),
  ],
  [/^<.{0,999}graphml/s, "a GraphML file", viaNetworkx("read_graphml(path)")],
  [/^<.{0,999}gexf/s, "a GEXF file", viaNetworkx("read_gexf(path)")],
  [/^(Creator .*\s+)?graph\s*\[/, "a GML file", viaNetworkx('read_gml(path, label="id")')],
  [/^\*vertices\s/im, "a Pajek file", viaNetworkx("read_pajek(path)")],
  [/^\[\s*\{\s*"/, "JSON", viaPandas("read_json(path)")],
  [/^\{\s*"/, "JSON", viaPandas("read_json(path, lines=True)")],
];

const START_BYTES = 1 << 15;

const refusal = (path: string, [name, remedy]: Format) =>
  new InputError(`${path} is ${name}, which cannot be read. ${remedy}`);

export function foreignFile(path: string, head: Buffer): InputError | undefined {
  const start = head.toString("latin1", 0, START_BYTES);
  const [, ...format] = BY_START.find(([pattern]) => pattern.test(start)) ?? [];
  return format.length === 2 ? refusal(path, format) : undefined;
}

/** An archive that holds neither one file, nor a workbook, nor NumPy's arrays. */
export function foreignArchive(path: string, names: readonly string[]): InputError {
  if (names.some((name) => name.endsWith("data.pkl"))) return refusal(path, PYTORCH);
  if (names.includes("content.xml") || names.includes("xl/workbook.bin"))
    return refusal(path, ["an .ods or .xlsb workbook", "Save it as .xlsx."]);
  return new InputError(
    `${path} holds ${counted(names.length, "file")}. Unpack it, and name the one to read.`,
  );
}

/** `loader` is the Python call that reads it. */
export const denseMatrix = (path: string, loader: string) =>
  refusal(path, [
    "a dense adjacency matrix",
    python(`scipy.sparse.save_npz("edges.npz", scipy.sparse.csr_matrix(${loader}))`),
  ]);

export const matrixAsTable = (path: string) =>
  refusal(path, [
    "a Matrix Market file, given as a table",
    python('scipy.sparse.save_npz("x.npz", scipy.sparse.csr_matrix(scipy.io.mmread(path)))'),
  ]);

export const isMatrixMarket = (head: string) => /^%+ ?MatrixMarket\s/i.test(head);
