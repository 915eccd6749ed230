import type { Environment } from "../../core/environment.ts";
import { environmentOf } from "./environment.ts";
import { FAMILIES } from "./families/index.ts";
import { BANDS } from "./family.ts";
import { type Problem, problemOf } from "./problem.ts";

export type { Problem };

export const environments: Environment[] = FAMILIES.map(environmentOf);

/** For another kind that sets these problems in its own way. */
export const problems: Problem[] = FAMILIES.map((family, index) => problemOf(family, environments[index]));

export const selections: Record<string, string[]> = Object.fromEntries(
  BANDS.map((band) => [
    `mechanism/${band}`,
    environments.filter((_, index) => FAMILIES[index].band === band).map(({ name }) => name),
  ]),
);
