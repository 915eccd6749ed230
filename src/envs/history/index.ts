import type { Environment } from "../../core/environment.ts";
import { historyEnvironment } from "./environment.ts";
import { WORLDS } from "./worlds/index.ts";

export const environments: Environment[] = WORLDS.map(historyEnvironment);
