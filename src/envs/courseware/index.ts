import type { Environment } from "../../core/environment.ts";
import { pageEnvironment } from "./page/environment.ts";
import { slideEnvironment } from "./slide/environment.ts";

export const environments: Environment[] = [slideEnvironment, pageEnvironment];
