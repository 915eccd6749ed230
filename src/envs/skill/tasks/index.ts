import apiReference from "./api-reference.ts";
import assayPlate from "./assay-plate.ts";
import datasetSplit from "./dataset-split.ts";
import findingTriage from "./finding-triage.ts";
import ledgerReconciliation from "./ledger-reconciliation.ts";
import listEndpoint from "./list-endpoint.ts";
import logTriage from "./log-triage.ts";
import recipeScaling from "./recipe-scaling.ts";
import releaseCut from "./release-cut.ts";
import sqlMigration from "./sql-migration.ts";
import subtitleRetiming from "./subtitle-retiming.ts";
import tokenReplay from "./token-replay.ts";

/** One for each of the 12 categories. */
export const BUILT_IN = [
  apiReference,
  assayPlate,
  datasetSplit,
  findingTriage,
  ledgerReconciliation,
  listEndpoint,
  logTriage,
  recipeScaling,
  releaseCut,
  sqlMigration,
  subtitleRetiming,
  tokenReplay,
];
