/** Whether pairs of decodings that should be the same differ by more than rounding. */

import { counted } from "../core/errors.ts";
import { bestBy, sum } from "../core/lists.ts";
import { compare, type Difference, isGreedy, type Pair } from "./compare.ts";

export type Cause = "near-tie" | "corruption" | "sampling" | "quantisation" | "unknown";

export interface ServerCheck {
  name: string;
  /** "undecided": the replies differ, and nothing shows why. "not run": nothing shows that the path was taken. */
  verdict: "passed" | "failed" | "undecided" | "not run";
  /** Null unless the verdict is "passed" or "failed". */
  passed: boolean | null;
  detail: string;
  /** The first differing token of the pair that says most. */
  difference?: Difference & { cause: Cause };
  /** The most that a likely token's log-probability moved. */
  shift?: number;
  /** The mean divergence of a quantised model from its original, in nats a token. */
  kl?: { mean: number; interval: [number, number] };
}

export function checkOf(name: string, verdict: ServerCheck["verdict"], detail: string): ServerCheck {
  return { name, verdict, passed: verdict === "passed" || (verdict === "failed" ? false : null), detail };
}

export interface Trial extends Pair {
  /** The server's own counts show that the subject took the path in question, and the reference did not. */
  isProven: boolean;
}

export interface Standard {
  /** In nats: the most that rounding may move a log-probability. */
  tolerance: number;
  /** The fault in question would show from the first token on. */
  showsAtOnce: boolean;
  /** What the proven trials show, or why there are none. */
  evidence: string;
}

export const nats = (value: number): string => `${+value.toPrecision(2)}`;

function assess(trial: Trial, tolerance: number, isSampled: boolean) {
  const { compared, measured, difference } = compare(trial);
  const shift = Math.max(0, ...measured.map((at) => at.shift));
  // Between tokens that were drawn by chance, a gap means nothing.
  const gap = isSampled ? null : (difference?.gap ?? null);
  const distance = Math.max(shift, gap ?? 0);
  const isMeasuredThere = measured.at(-1)?.position === difference?.position;
  let cause: Cause = "unknown";
  if (distance > tolerance) cause = "corruption";
  else if (gap !== null) cause = "near-tie";
  else if (isMeasuredThere) cause = "sampling";
  return { isProven: trial.isProven && compared > 0, compared, measured, difference, shift, distance, cause };
}

/** A difference counts against a server with or without proof of the path. Only a pass needs that. */
export function judge(name: string, trials: Trial[], { tolerance, showsAtOnce, evidence }: Standard): ServerCheck {
  const isSampled = !trials.every(({ reference }) => isGreedy(reference));
  const all = trials.map((trial) => assess(trial, tolerance, isSampled));
  const hasLogprobs = all.some(({ measured }) => measured.length > 0);
  const shift = Math.max(0, ...all.map((each) => each.shift));
  const conclude = (verdict: ServerCheck["verdict"], detail: string, shown: typeof all): ServerCheck => {
    const differing = shown.flatMap(({ difference, cause }) => (difference ? [{ ...difference, cause }] : []));
    return {
      ...checkOf(name, verdict, detail),
      ...(differing.length > 0 && { difference: bestBy(differing, ({ gap, position }) => gap ?? -position) }),
      ...(hasLogprobs && { shift }),
    };
  };
  const share = (some: typeof all): string => `${some.length} of ${counted(all.length, "pair")}`;

  const corrupt = all.filter(({ cause }) => cause === "corruption");
  if (corrupt.length > 0) {
    const worst = nats(Math.max(...corrupt.map(({ distance }) => distance)));
    const detail = `${share(corrupt)} differ by more than rounding: by up to ${worst} nats, where ${tolerance} is allowed`;
    return conclude("failed", detail, corrupt);
  }
  const parted = all.filter(({ difference }) => difference);
  const unknown = parted.filter(({ cause }) => cause === "unknown");
  if (unknown.some(({ measured }) => !showsAtOnce || measured.length === 0)) {
    const detail = `${share(unknown)} differ; without log-probabilities, a near-tie cannot be told from corrupted state`;
    return conclude("undecided", detail, unknown);
  }
  if (!all.some(({ isProven }) => isProven))
    return conclude("not run", all.some(({ compared }) => compared > 0) ? evidence : "every reply was empty", parted);

  const explained = (cause: Cause, how: string): string | false => {
    const some = parted.filter((each) => each.cause === cause);
    return some.length > 0 && `${share(some)} ${how}`;
  };
  const findings = [
    evidence,
    parted.length === 0 && "no reply differs",
    explained("near-tie", "part at a near-tie"),
    explained("sampling", "part because the server does not pick its likeliest token"),
    explained("unknown", "part later, where there are no log-probabilities"),
    hasLogprobs
      ? `log-probabilities move by up to ${nats(shift)} over ${counted(sum(all.map(({ measured }) => measured.length)), "token")}`
      : "without log-probabilities, only the text was compared",
  ];
  return conclude("passed", findings.filter(Boolean).join("; "), parted);
}
