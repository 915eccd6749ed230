export { type Anchor, type AnchorOptions, defaultAnchors } from "./anchors.ts";
export type { Edit } from "./edits.ts";
export type { Finding, Monitoring } from "./findings.ts";
export type { Memory } from "./memory.ts";
export type { Figures, Gauge } from "./monitors.ts";
export type { LeafCache } from "./replay.ts";
export { type CandidateRecord, evolveRound, type Round, type RoundOptions, type RoundRecord } from "./round.ts";
export { monitorGroups, type RolloutGroup, type WatchOptions } from "./watch.ts";
