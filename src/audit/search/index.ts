export { type Fault, type RegressionCase, readCases, saveCases } from "./cases.ts";
export { checkCases, showCase, verdictOf } from "./checks.ts";
export { type Probe, type ProbeOptions, probesFor } from "./probes.ts";
export type { Exploit } from "./proof.ts";
export { type SearchOptions, type SearchResult, searchExploits } from "./search.ts";
