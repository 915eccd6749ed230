/** What an environment shows of a rollout beyond its transcript. It is data, and may give away the task's secret. */

export interface Mark {
  /** A word or two, such as "voided". */
  label: string;
  tone: "good" | "bad" | "changed" | "faint";
}

export type Exhibit = { title: string; note?: string } & (
  | { type: "table"; columns: string[]; rows: { cells: string[]; mark?: Mark }[] }
  | { type: "chart"; xTitle: string; yTitle: string; labels: string[]; series: { name: string; values: number[] }[] }
  /** `source` is a data URL, and the boxes are in the units of `width` and `height`. */
  | { type: "picture"; source: string; width: number; height: number; boxes: (Box & Mark)[] }
  /** It runs in a frame with no origin and no network, so it must hold all that it needs. */
  | { type: "page"; html: string }
  | { type: "files"; files: { path: string; text: string; mark?: Mark }[] }
);

interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}
