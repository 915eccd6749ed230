import type { Family } from "../family.ts";
import { facilityLocation } from "./facility-location.ts";
import { inventory } from "./inventory.ts";
import { knapsack } from "./knapsack.ts";
import { negotiation } from "./negotiation.ts";
import { lp, qp } from "./production.ts";
import { routing } from "./routing.ts";
import { tardiness, weightedCompletion } from "./scheduling.ts";
import { search } from "./search.ts";
import { stopping } from "./stopping.ts";

export const FAMILIES: Family[] = [
  inventory,
  routing,
  negotiation,
  knapsack,
  lp,
  qp,
  stopping,
  search,
  facilityLocation,
  weightedCompletion,
  tardiness,
];
