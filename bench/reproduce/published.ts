// The means that the FPrompt paper prints: accuracy, AUC, parity gap and equal opportunity gap.
import type { Published } from "./table.ts";

export const TABLE_2 = {
  credit: {
    GCN: [70.92, 67.58, 14.45, 14.14],
    FairGNN: [72.85, 67.78, 9.44, 7.98],
    NIFTY: [71.94, 67.47, 10.32, 8.43],
    FairVGNN: [77.19, 67.61, 10.28, 6.87],
    Infomax: [70.77, 67.54, 12.44, 10.94],
    GPF: [74.11, 67.1, 13.92, 13.34],
    GraphPrompt: [73.19, 68.37, 15.95, 14.13],
    GraphPAR: [74.83, 69.46, 7.53, 6.03],
    FPrompt: [77.42, 70.26, 4.34, 3.05],
  },
  "pokec-z": {
    GCN: [68.79, 69.09, 6.38, 5.3],
    FairGNN: [67.89, 69.18, 2.2, 1.42],
    NIFTY: [66.72, 66.87, 5.48, 2.9],
    FairVGNN: [68.86, 74.17, 2.99, 2.77],
    Infomax: [68.05, 70.62, 6.44, 4.61],
    GPF: [70.5, 76.66, 11.3, 10.92],
    GraphPrompt: [68.81, 65.55, 9.31, 8.69],
    GraphPAR: [66.69, 73.4, 1.84, 1.36],
    FPrompt: [68.94, 76.7, 1.56, 0.86],
  },
  "pokec-n": {
    GCN: [67.91, 68.61, 1.83, 2.28],
    FairGNN: [68.7, 68.36, 1.33, 1.57],
    NIFTY: [68.32, 68.07, 1.6, 1.59],
    FairVGNN: [66.86, 68.76, 5.62, 4.59],
    Infomax: [68.22, 68.12, 6.32, 4.77],
    GPF: [68.83, 67.62, 9.29, 6.2],
    GraphPrompt: [67.65, 67.54, 8.18, 7.78],
    GraphPAR: [69.01, 74.79, 1.61, 1.52],
    FPrompt: [69.54, 74.63, 0.78, 1.28],
  },
} satisfies Record<string, Published>;

export const TABLE_3 = {
  credit: {
    SimGRACE: [71.57, 68.12, 9.03, 7.61],
    GPF: [74.25, 67.96, 11.72, 9.35],
    GraphPrompt: [74.7, 67.89, 9.91, 9.04],
    GraphPAR: [75.52, 68.23, 5.62, 4.25],
    FPrompt: [76.35, 69.35, 5.01, 4.55],
  },
} satisfies Record<string, Published>;

export const TABLE_4 = {
  gat: {
    Infomax: [70.55, 67.45, 12.06, 11.42],
    GPF: [75.26, 68.89, 12.81, 12.2],
    GraphPAR: [75.21, 69.54, 7.75, 6.35],
    FPrompt: [76.18, 69.53, 5.94, 4.77],
  },
  gin: {
    Infomax: [70.29, 65.92, 10.66, 10.88],
    GPF: [74.71, 69.81, 11.57, 8.81],
    GraphPAR: [74.94, 68.86, 6.07, 4.42],
    FPrompt: [76.06, 69.71, 4.9, 3.78],
  },
} satisfies Record<string, Published>;

export const TABLE_5 = {
  "pokec-ba": {
    Infomax: [71.99, 75.11, 7.6, 5.29],
    GPF: [72.63, 76.7, 9.09, 10.46],
    GraphPrompt: [72.12, 76.98, 8.82, 8.56],
    GraphPAR: [71.0, 76.45, 4.97, 4.65],
    FPrompt: [72.81, 76.91, 4.57, 3.24],
  },
  "pokec-ko": {
    Infomax: [65.27, 66.7, 3.46, 5.58],
    GPF: [67.36, 68.34, 4.56, 6.64],
    GraphPrompt: [65.99, 66.14, 4.98, 6.54],
    GraphPAR: [65.3, 66.26, 3.45, 2.55],
    FPrompt: [66.48, 69.03, 1.7, 2.1],
  },
  "pokec-pr": {
    Infomax: [66.34, 68.94, 24.97, 25.89],
    GPF: [66.17, 67.93, 28.73, 27.56],
    GraphPrompt: [65.62, 67.79, 25.32, 25.78],
    GraphPAR: [66.54, 69.06, 15.7, 14.1],
    FPrompt: [66.62, 67.95, 8.93, 6.52],
  },
} satisfies Record<string, Published>;

export const TABLE_7 = {
  gat: {
    Infomax: [66.39, 70.87, 6.51, 5.27],
    GPF: [67.43, 72.1, 10.36, 8.28],
    GraphPAR: [67.2, 73.38, 1.55, 1.5],
    FPrompt: [67.97, 73.91, 1.42, 1.29],
  },
  gin: {
    Infomax: [64.9, 71.23, 4.22, 4.06],
    GPF: [66.72, 73.25, 10.25, 9.28],
    GraphPAR: [65.49, 73.03, 3.74, 3.04],
    FPrompt: [68.43, 74.59, 2.52, 1.13],
  },
} satisfies Record<string, Published>;

export const TABLE_8 = {
  "pokec-tr": {
    Infomax: [76.23, 80.96, 3.68, 4.7],
    GraphPAR: [74.26, 79.13, 2.89, 2.64],
    FPrompt: [75.82, 79.88, 1.45, 2.0],
  },
} satisfies Record<string, Published>;
