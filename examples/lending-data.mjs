// Writes a synthetic lender's files into the current folder: this month's customers and next month's applicants.
import { writeFileSync } from "node:fs";
import { syntheticLending } from "fprompt";

const CUSTOMERS = 4000;
const APPLICANTS = 400;

const { nodeCount, features, labels, groups, links } = syntheticLending({ nodes: CUSTOMERS + APPLICANTS });
const numbers = features.filter((feature) => feature.kind === "number");
const columns = ["user_id", ...numbers.map(({ name }) => name)];

const people = [[...columns, "gender", "repaid"]];
const applicants = [columns];
const customerLinks = [["source", "target"]];
const applicantLinks = [["source", "target"]];
for (let row = 0; row < nodeCount; row++) {
  const cells = [`u${row}`, ...numbers.map(({ values }) => String(values[row]))];
  const isCustomer = row < CUSTOMERS;
  if (isCustomer)
    people.push([...cells, groups?.codes[row] ? "female" : "male", labels?.codes[row] ? "yes" : "no"]);
  else applicants.push(cells);
  for (const other of links.neighbours.subarray(links.rowStart[row], links.rowStart[row + 1])) {
    if (other < row) (isCustomer ? customerLinks : applicantLinks).push([`u${row}`, `u${other}`]);
  }
}

const files = {
  "people.csv": people,
  "links.csv": customerLinks,
  "applicants.csv": applicants,
  "applicant-links.csv": applicantLinks,
};
// "wx" refuses to replace a file of yours.
for (const [name, rows] of Object.entries(files)) writeFileSync(name, `${rows.join("\n")}\n`, { flag: "wx" });
console.log(`Wrote synthetic data to ${Object.keys(files).join(", ")}.`);
