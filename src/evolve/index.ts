export { type Anchor, defaultAnchors } from "./anchors.ts";
export type { Finding, Monitoring } from "./findings.ts";
export type { Memory } from "./memory.ts";
export type { Gauge } from "./monitors.ts";
export type { LeafCache } from "./replay.ts";
export { type CandidateRecord, evolveRound, type Round, type RoundOptions, type RoundRecord } from "./round.ts";
export { monitorGroups, type RolloutGroup } from "./watch.ts";
