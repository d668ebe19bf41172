// The named data sets: where their files are published, and how their columns are read.
import type { LoadGraphOptions } from "./options.ts";

export interface PublishedFile {
  /** Repository, commit and path. */
  readonly address: string;
  /** What `git hash-object` prints for it. */
  readonly hash: string;
  /** Where it may lie in a data folder. A download is saved as the first. */
  readonly paths: readonly string[];
}

export interface Dataset {
  readonly nodes: PublishedFile;
  readonly edges: PublishedFile;
  readonly options: Omit<LoadGraphOptions, "nodes" | "edges">;
  readonly credit: string;
}

const NIFTY = "chirag126/nifty/6c270c5ec736c5138d455609112cf6dfcc63dcca/dataset";
const FAIRGNN = "EnyanDai/FairGNN/13cdca7627d7779a2396299cdc8edd3a790db7cc/dataset";
const FPROMPT = "ZhPL1/FPrompt/2864558c5e8bc39b46906d819d4d05e90d355485/data";

function file(folder: string, address: string, hash: string, ...otherNames: string[]): PublishedFile {
  const name = address.slice(address.lastIndexOf("/") + 1);
  return { address, hash, paths: [name, `${name}.gz`, ...otherNames].map((each) => `${folder}/${each}`) };
}

const creditTable = {
  nodes: file("credit", `${NIFTY}/credit/credit.csv`, "8f8c017fdc9eb4d841736e5987d4df7083128416"),
  options: { label: "NoDefaultNextMonth", sensitive: "Age", drop: "Single" },
  credit: "Agarwal, Lakkaraju and Zitnik (2021), from UCI data by I-Cheng Yeh (CC BY 4.0)",
};

const WORKING = "I_am_working_in_field";
const pokecOptions = {
  id: "user_id",
  label: WORKING,
  sensitive: "region",
  unlabelled: -1,
  cut: `${WORKING}=1`,
  favourable: "1 and over",
};
const POKEC = "Pokec data by Takac and Zabovsky (2012)";

function province(folder: string, name: string, nodesHash: string, edgesHash: string): Dataset {
  return {
    nodes: file(folder, `${FAIRGNN}/pokec/${name}.csv`, nodesHash),
    edges: file(folder, `${FAIRGNN}/pokec/${name}_relationship.txt`, edgesHash),
    options: pokecOptions,
    credit: `Dai and Wang (2021), from ${POKEC}`,
  };
}

function region(folder: string, name: string, nodesHash: string, edgesHash: string): Dataset {
  return {
    nodes: file(folder, `${FPROMPT}/transfer/sample_data/${name}_processed.csv`, nodesHash),
    edges: file(folder, `${FPROMPT}/transfer/sample_data/${name}.txt`, edgesHash),
    options: pokecOptions,
    credit: `the FPrompt authors, from ${POKEC}`,
  };
}

export const DATASETS = {
  credit: {
    ...creditTable,
    edges: file(
      "credit",
      `${NIFTY}/credit/credit_edges.txt.zip`,
      "aaf99e278bbba85f40ad61d757d3b357cedfe7b1",
      "credit_edges_nifty.txt.gz",
    ),
  },
  "credit-small": {
    ...creditTable,
    edges: file("credit", `${FPROMPT}/credit/credit_edges.txt`, "b2a9a67e05f42783ffc56d9a000e50c5ed159272"),
    credit: `${creditTable.credit}; edges by the FPrompt authors`,
  },
  german: {
    nodes: file("german", `${NIFTY}/german/german.csv`, "febc8f18bb8bace8203648dc8cf6e6598d926c89"),
    edges: file("german", `${NIFTY}/german/german_edges.txt`, "3510911bdca0225647eeee212159eb23c3b9e374"),
    options: { label: "GoodCustomer", sensitive: "Gender", drop: ["OtherLoansAtStore", "PurposeOfLoan"] },
    credit: "Agarwal, Lakkaraju and Zitnik (2021), from UCI data by Hans Hofmann (CC BY 4.0)",
  },
  income: {
    nodes: file("income", `${FPROMPT}/income/income.csv`, "f92661a32fe8b95201e7abf580707752a9936692"),
    edges: file("income", `${FPROMPT}/income/income_edges.txt`, "7214dbb0b1ed1c89bf5c9a6bd14c51acebfd7aae"),
    options: { label: "income", sensitive: "race" },
    credit: "the FPrompt authors, from UCI Adult by Becker and Kohavi",
  },
  nba: {
    nodes: file("nba", `${FAIRGNN}/NBA/nba.csv`, "81cbb6eca011f472b7f408a1f96b43b4ce825fe5"),
    edges: file("nba", `${FAIRGNN}/NBA/nba_relationship.txt`, "cdd10b20ac12f9a3eec421c4a5c0109310d8fe95"),
    options: { id: "user_id", label: "SALARY", favourable: 1, sensitive: "country", unlabelled: -1 },
    credit: "Dai and Wang (2021)",
  },
  "pokec-z": province(
    "pokec_z",
    "region_job",
    "c50552a998e224f9ee214fff80c249fb5cf40bf9",
    "0b346e3a3d8f42b4eb489984cbc178f3988b0eeb",
  ),
  "pokec-n": province(
    "pokec_n",
    "region_job_2",
    "7f836f487358af4f0cbbb2b1204e41810a45cc74",
    "d0a0833805331cffb09a03820e70066990f15c10",
  ),
  "pokec-tr": region(
    "pokec_tr",
    "trenciansky",
    "886b6f46640f0879d5512691ca659e4ec04aa068",
    "080c1d5985a5ae6fbb9463ffa9e5f8bd96b904df",
  ),
  "pokec-ba": region(
    "pokec_ba",
    "banskobystricky",
    "a10799592431c5a7e53f656388843c18b8a41560",
    "3835e39569b5df3d4425773bd6fed3b12309e1ca",
  ),
  "pokec-ko": region(
    "pokec_ko",
    "kosicky",
    "60f6d5af16d0171c9d01d865114860931332e631",
    "27a9165103d973fd04a47405d63be4e631ecde2a",
  ),
  "pokec-pr": region(
    "pokec_pr",
    "presovsky",
    "4d2bf94f06143c3641cadf66b638eb61d73e56a4",
    "d9cf70676649fc104d0b9a881924b6a3c502a005",
  ),
} satisfies Record<string, Dataset>;

/** The names that `loadDataset` knows. */
export type DatasetName = keyof typeof DATASETS;
export const DATASET_NAMES = Object.keys(DATASETS) as [DatasetName, ...DatasetName[]];
