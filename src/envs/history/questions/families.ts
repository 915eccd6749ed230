import { aggregation } from "./aggregation.ts";
import { audit } from "./audit.ts";
import { comparison } from "./comparison.ts";
import { counterfactual } from "./counterfactual.ts";
import { localisation } from "./localisation.ts";
import type { Operators } from "./operator.ts";
import { profile } from "./profile.ts";
import { ranking } from "./ranking.ts";

export const FAMILIES: Record<string, Operators> = {
  ranking,
  comparison,
  aggregation,
  profile,
  audit,
  counterfactual,
  localisation,
};
