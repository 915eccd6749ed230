import datasetSplit from "./dataset-split.ts";
import ledgerReconciliation from "./ledger-reconciliation.ts";
import sqlMigration from "./sql-migration.ts";
import subtitleRetiming from "./subtitle-retiming.ts";
import tokenReplay from "./token-replay.ts";

/** One for each of the 12 categories. */
export const BUILT_IN = [datasetSplit, ledgerReconciliation, sqlMigration, subtitleRetiming, tokenReplay];
