import type { Environment } from "../../core/environment.ts";
import { FROZEN } from "./frozen.ts";
import { PLANNING } from "./mechanisms.ts";
import { BUILT_IN } from "./tasks/index.ts";

export const environments: Environment[] = [...BUILT_IN, ...PLANNING];

export const selections = { "skill/tasks": BUILT_IN.map(({ name }) => name) };

export const unlisted: Environment[] = Object.values(FROZEN);
