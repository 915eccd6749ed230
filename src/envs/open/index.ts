import type { Environment } from "../../core/environment.ts";
import { roleplay } from "./roleplay.ts";
import { writing } from "./writing.ts";

export const environments: Environment[] = [writing, roleplay];
