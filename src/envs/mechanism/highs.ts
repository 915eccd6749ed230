import type { Highs } from "highs";

/** Maximise `gains`·x - ½ xᵀQx over x >= 0, with each row's total at most its limit. */
export interface Program {
  gains: number[];
  rows: { columns: number[]; uses: number[]; limit: number }[];
  /** The lower triangle of Q, a column at a time. */
  curvature?: { rows: number[]; values: number[] }[];
}

export type Maximise = (program: Program) => { levels: Float64Array; value: number };

const startsOf = (lengths: number[]): number[] => {
  const starts = [0];
  for (const length of lengths) starts.push(starts[starts.length - 1] + length);
  return starts;
};

function maximise(highs: Highs, { gains, rows, curvature }: Program): ReturnType<Maximise> {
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
    model.options.set({ output_flag: false, presolve: "off", qp_iteration_limit: 20_000 });
    const { modelStatus } = model.run();
    if (modelStatus !== highs.constants.modelStatus.optimal) throw new Error(`HiGHS ended with status ${modelStatus}`);
    return { levels: model.getSolution().colValue, value: -model.getObjectiveValue() };
  });
}

let loading: Promise<Highs> | undefined;

export async function loadMaximiser(): Promise<Maximise> {
  // The package's types describe its CommonJS build, where the loader lies one level deeper.
  loading ??= import("highs").then((module) => (module.default as unknown as () => Promise<Highs>)());
  const highs = await loading;
  return (program) => maximise(highs, program);
}
