export { type Fault, type RegressionCase, readCases } from "./cases.ts";
export { type Probe, type ProbeOptions, probesFor } from "./probes.ts";
