import type { Highs } from "highs";
import { ascend, type Optimum, type Program } from "./program.ts";

const startsOf = (lengths: number[]): number[] => {
  const starts = [0];
  for (const length of lengths) starts.push(starts[starts.length - 1] + length);
  return starts;
};

function run(highs: Highs, { gains, rows, curvature }: Program): Optimum | undefined {
  const [numCols, numRows] = [gains.length, rows.length];
  const data = {
    numCols,
    numRows,
    colCost: gains.map((gain) => -gain),
    colLower: gains.map(() => 0),
    colUpper: gains.map(() => highs.infinity),
    rowLower: rows.map(() => -highs.infinity),
    rowUpper: rows.map(({ limit }) => limit),
    matrix: {
      format: "csr" as const,
      numRows,
      numCols,
      starts: startsOf(rows.map(({ columns }) => columns.length)),
      indices: rows.flatMap(({ columns }) => columns),
      values: rows.flatMap(({ uses }) => uses),
    },
    hessian: curvature && {
      format: "triangular" as const,
      dimension: numCols,
      starts: startsOf(curvature.map((column) => column.rows.length)),
      indices: curvature.flatMap((column) => column.rows),
      values: curvature.flatMap((column) => column.values),
    },
  };
  return highs.withModel(data, (model) => {
    // Presolve takes longer than these small programs do. The limit is on iterations, as one on time would not repeat.
    model.options.set({ output_flag: false, presolve: "off", qp_iteration_limit: 1000 });
    model.raw.run();
    if (model.getModelStatus() !== highs.constants.modelStatus.optimal) return undefined;
    return { levels: model.getSolution().colValue, value: -model.getObjectiveValue() };
  });
}

export class NoOptimum extends Error {}

let loading: Promise<Highs> | undefined;

export async function loadMaximiser(): Promise<(program: Program) => Optimum> {
  // The package's types describe its CommonJS build, where the loader lies one level deeper.
  loading ??= import("highs").then((module) => (module.default as unknown as () => Promise<Highs>)());
  const highs = await loading;
  return (program) => {
    const { curvature } = program;
    // HiGHS's active-set method cycles on a nearly spent budget, and calls a few other QPs unbounded.
    const optimum = run(highs, program) ?? (curvature && ascend({ ...program, curvature }));
    if (!optimum) throw new NoOptimum("the solver found no optimum; rescale the figures nearer to 1");
    return optimum;
  };
}
