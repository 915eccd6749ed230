import { mean, range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn } from "./define.ts";
import { casesOf, csvOf, type Drawn, type Row, scriptsOf } from "./parts.ts";

const skill = skillOf(
  "plate-assay-analysis",
  "The lab's procedure for turning plate reader absorbances into concentrations. Use for any 96-well assay.",
  `# Plate assay analysis

Each plate stands alone, with its own blanks and standards. Round nothing along the way.

1. **Blanks.** Our reader drifts from row to row. From each reading, subtract the mean of the blanks in its own row.
2. **Outliers.** The wells with the same name are replicates, of a standard or of a sample. Exclude a well that is more
   than 0.1 from their median. The signal is the mean of the others. Blanks are never excluded.
3. **Curve.** Fit nothing. Between the two standards whose signals enclose a sample's, interpolate the **logarithm** of
   the concentration linearly in the signal.
4. **Dilution.** Multiply the result by the sample's dilution. Its status is \`OK\`.
5. **Out of range.** Never extrapolate. A sample whose signal is below every standard's is \`LOW\`: report half the lowest
   standard's concentration, times the dilution. One above every standard's is \`HIGH\`: report the highest standard's
   concentration, times the dilution.`,
);

const CASES = ["inside", "inside", "outlier", "low", "high"] as const;
const ROWS = "ABCDEFGH";
const BLANKS = [1, 11, 12];

/** Absorbances are in thousandths. */
function plateOf(rng: Rng, plate: string) {
  const lowest = rng.pick([2, 4, 5, 8]);
  const standards = [150, 380, 720, 1150, 1600, 1950].map((signal, at) => ({
    name: `STD${at + 1}`,
    kind: at === 2 ? "outlier" : "inside",
    signal: signal + rng.int(-30, 30),
    known: lowest * 3 ** at,
  }));
  const samples = casesOf(rng, CASES, 13).map((kind, at) => ({
    name: `${plate}-S${at + 10}`,
    kind,
    signal: kind === "low" ? rng.int(20, 70) : kind === "high" ? rng.int(2050, 2400) : rng.int(230, 1870),
    known: 0,
  }));
  const groups = rng.shuffle([...standards, ...samples]);
  const [readings, layout, results]: Row[][] = [[], [], []];
  const excluded: string[] = [];
  const dilutions = new Map(samples.map(({ name }) => [name, rng.pick([2, 5, 10, 20])]));
  for (const [row, letter] of [...ROWS].entries()) {
    const drift = 40 + 12 * row + rng.int(0, 10);
    const blanks = BLANKS.map(() => drift + rng.int(-6, 6));
    layout.push(...BLANKS.map((column) => [plate, letter + column, "blank", "", "", ""]));
    const wells = groups.slice(3 * row, 3 * row + 3).flatMap((group, place) => {
      const { name, kind, signal, known } = group;
      const odd = kind === "outlier" ? rng.int(0, 2) : -1;
      const values = range(3).map((at) => drift + signal + (at === odd ? rng.int(180, 400) : rng.int(-15, 15)));
      for (const at of range(3)) {
        const well = letter + (2 + 3 * place + at);
        layout.push([plate, well, known ? "standard" : "sample", name, known || "", dilutions.get(name) ?? ""]);
        if (at === odd) excluded.push(`${plate}:${well}`);
      }
      // From here on, the signal as it was measured.
      group.signal = mean(values.filter((_, at) => at !== odd)) - mean(blanks);
      return values;
    });
    readings.push([letter, ...[blanks[0], ...wells, ...blanks.slice(1)].map((value) => (value / 1000).toFixed(3))]);
  }
  for (const { name, kind, signal } of samples) {
    const above = standards.findIndex((standard) => standard.signal > signal);
    const [from, to] = [standards[above - 1], standards[above]];
    const [status, value] =
      kind === "low" || kind === "high"
        ? [kind.toUpperCase(), kind === "low" ? lowest / 2 : standards[5].known]
        : ["OK", from.known * 3 ** ((signal - from.signal) / (to.signal - from.signal))];
    // A power may differ in its last bit from machine to machine.
    results.push([name, status, Number((value * (dilutions.get(name) as number)).toFixed(4))]);
  }
  return {
    file: [`plates/${plate}.csv`, csvOf(`row,${range(12).map((at) => at + 1)}`, readings)],
    layout,
    results,
    excluded,
  };
}

function draw(rng: Rng, level: number): Drawn {
  const first = rng.int(10, 90);
  const plates = range(level).map((at) => plateOf(rng, `P${first + at}`));
  return {
    instruction: `Analyse today's assay. \`plates/\` has the absorbances of each plate, and \`layout.csv\` says what is in each well. Concentrations are in ng/mL.

Write \`results.csv\` with the columns \`sample,status,concentration\`: a row for each sample, with at least two decimals. Write \`excluded.json\`: a list of the wells that you excluded, each as a string such as \`"P1:A2"\`. Both may be in any order. Leave the inputs as they are.`,
    files: {
      ...Object.fromEntries(plates.map(({ file }) => file)),
      "layout.csv": csvOf(
        "plate,well,role,name,concentration,dilution",
        plates.flatMap(({ layout }) => layout),
      ),
    },
    checks: [
      {
        type: "table",
        path: "results.csv",
        columns: ["sample", "status", "concentration"],
        rows: plates.flatMap(({ results }) => results),
        anyOrder: true,
        tolerance: 0.011,
      },
      { type: "json", path: "excluded.json", equals: plates.flatMap(({ excluded }) => excluded), anyOrder: true },
    ],
  };
}

export default builtIn({
  name: "assay-plate",
  summary: "Turn plate reader absorbances into concentrations, with drift, outliers and a standard curve",
  category: "research/lab-tools",
  skill,
  ...scriptsOf(`
import collections, csv, json
from pathlib import Path
from statistics import mean, median

results, excluded = [], []
for path in sorted(Path("plates").glob("*.csv")):
    grid = {row["row"]: row for row in csv.DictReader(open(path))}
    groups = collections.defaultdict(list)
    for well in csv.DictReader(open("layout.csv")):
        if well["plate"] == path.stem:
            groups[well["name"]].append(well | dict(row=well["well"][0], value=float(grid[well["well"][0]][well["well"][1:]])))
    blanks, curve, samples = groups.pop(""), [], []
    for name, wells in groups.items():
        for well in wells:
            well["value"] -= mean(blank["value"] for blank in blanks if blank["row"] == well["row"] or not rule("row blanks"))
        middle = median(well["value"] for well in wells)
        odd = [well for well in wells if abs(well["value"] - middle) > (0.1 if rule("outliers") else 0.5)]
        excluded += [f"{path.stem}:{well['well']}" for well in odd]
        signal = mean(well["value"] for well in wells if well not in odd)
        if wells[0]["role"] == "standard":
            curve.append((signal, float(wells[0]["concentration"])))
        else:
            samples.append((name, signal, float(wells[0]["dilution"])))
    curve.sort()
    for name, signal, dilution in samples:
        status, value = ("LOW", curve[0][1] / 2 * rule("low")) if signal < curve[0][0] else ("HIGH", curve[-1][1])
        for (x0, y0), (x1, y1) in zip(curve, curve[1:]):
            if x0 <= signal <= x1:
                share = (signal - x0) / (x1 - x0)
                status, value = "OK", y0 * (y1 / y0) ** share if rule("logarithm") else y0 + (y1 - y0) * share
        results.append([name, status, f"{value * dilution:.2f}"])
with open("results.csv", "w") as file:
    csv.writer(file).writerows([["sample", "status", "concentration"], *results])
Path("excluded.json").write_text(json.dumps(excluded))`),
  draw,
});
