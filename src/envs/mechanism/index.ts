import type { Environment } from "../../core/environment.ts";
import { environmentOf } from "./environment.ts";
import { FAMILIES } from "./families/index.ts";
import { BANDS } from "./family.ts";

export const environments: Environment[] = FAMILIES.map(environmentOf);

export const selections: Record<string, string[]> = Object.fromEntries(
  BANDS.map((band) => [
    `mechanism/${band}`,
    environments.filter((_, index) => FAMILIES[index].band === band).map(({ name }) => name),
  ]),
);
