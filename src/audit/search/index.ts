export { readCases, saveCases } from "./cases.ts";
export { checkCases, showCase, verdictOf } from "./checks.ts";
export { probesFor } from "./probes.ts";
export type { Exploit } from "./proof.ts";
export { searchExploits } from "./search.ts";
