import type { Environment } from "../../core/environment.ts";

export const environments: Environment[] = [];
