import { readFileSync } from "node:fs";
import type { Environment } from "../../core/environment.ts";
import { historyEnvironment } from "./environment.ts";
import { WORLDS } from "./worlds/index.ts";
import { worldFileSchema } from "./written/file.ts";
import { environmentOf, simulatorOf } from "./written/simulator.ts";

/** The build makes this from worlds/written. */
const WRITTEN = new URL("../../../dist/envs/history/worlds/written.json", import.meta.url);

export const simulators = worldFileSchema
  .array()
  .parse(JSON.parse(readFileSync(WRITTEN, "utf8")))
  .map(simulatorOf);

const [coded, written] = [WORLDS.map(historyEnvironment), simulators.map(environmentOf)];

export const environments: Environment[] = [...coded, ...written];

export const selections = {
  "history/coded": coded.map(({ name }) => name),
  "history/written": written.map(({ name }) => name),
};
