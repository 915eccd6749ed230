import { mean } from "../../core/lists.ts";

/** Maximise `gains`·x - ½ xᵀQx over x >= 0, with each row's total at most its limit. */
export interface Program {
  gains: number[];
  rows: { columns: number[]; uses: number[]; limit: number }[];
  /** The lower triangle of Q, a column at a time, each from its diagonal down. */
  curvature?: { rows: number[]; values: number[] }[];
}

export interface Optimum {
  levels: Float64Array;
  value: number;
}

const MOST_SWEEPS = 200_000;
const SWEEPS_A_PRICE = 20;
const SETTLED = 1e-10;

/** Coordinate ascent on the augmented Lagrangian, for a positive definite Q. Undefined if it does not settle. */
export function ascend({ gains, rows, curvature }: Required<Program>): Optimum | undefined {
  const typical = mean(curvature.map(({ values }) => values[0]));
  const limits = rows.map(({ columns, uses, limit }) => {
    const penalty = typical / (mean(uses.map((use) => use * use)) || 1);
    return { columns, uses, penalty, excess: -limit, price: 0 };
  });
  const variables = gains.map((_, column) => {
    const draws = limits.flatMap((row) => {
      const use = row.uses[row.columns.indexOf(column)];
      return use ? [{ row, use }] : [];
    });
    const bends = curvature.flatMap(({ rows: below, values }, other) => {
      if (other === column) return below.map((index, place) => ({ index, bend: values[place] }));
      return below.includes(column) ? [{ index: other, bend: values[below.indexOf(column)] }] : [];
    });
    const steepest = draws.reduce(
      (total, { row, use }) => total + row.penalty * use * use,
      curvature[column].values[0],
    );
    return { draws, bends, steepest };
  });
  const levels = new Float64Array(gains.length);
  const slopes = Float64Array.from(gains);
  let moved = 0;
  for (let sweep = 1; sweep <= MOST_SWEEPS; sweep++) {
    variables.forEach(({ draws, bends, steepest }, column) => {
      let slope = slopes[column];
      for (const { row, use } of draws) slope -= use * Math.max(0, row.price + row.penalty * row.excess);
      const change = Math.max(-levels[column], slope / steepest);
      levels[column] += change;
      for (const { row, use } of draws) row.excess += use * change;
      for (const { index, bend } of bends) slopes[index] -= bend * change;
      moved += Math.abs(change);
    });
    if (sweep % SWEEPS_A_PRICE > 0) continue;
    for (const row of limits) {
      const change = Math.max(-row.price, row.penalty * row.excess);
      row.price += change;
      moved += Math.abs(change) / Math.sqrt(row.penalty * typical);
    }
    if (moved <= SETTLED * (1 + Math.max(...levels))) {
      return { levels, value: levels.reduce((total, level, at) => total + (level * (gains[at] + slopes[at])) / 2, 0) };
    }
    moved = 0;
  }
  return undefined;
}
