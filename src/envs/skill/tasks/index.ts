import ledgerReconciliation from "./ledger-reconciliation.ts";

/** One for each of the 12 categories. */
export const BUILT_IN = [ledgerReconciliation];
