import { PageFault } from "../../../sandbox/browser.ts";
import { BrowserPool } from "../../../sandbox/browser-pool.ts";
import { hintsIn } from "./gestures.ts";
import type { ControlKind } from "./inside/controls.ts";
import type { Step } from "./player.ts";
import { type Finding, Search } from "./search.ts";
import { PageSite } from "./site.ts";
import { Twins, VIEWPORTS } from "./twins.ts";

export type HardFail = "hang" | "crash" | "blank" | "unresponsive";

export interface ControlReport {
  /** A selector; " >> " enters a shadow root. */
  id: string;
  verdict: "live" | "dead";
  kind: ControlKind;
  label: string;
  evidence: string;
  /** The reward overlooks it when it is dead: it may be no control, need input that cannot be guessed, or be locked. */
  optional: boolean;
}

export interface Operation {
  hardFail: HardFail | null;
  /** Why it fails. */
  reason?: string;
  controls: ControlReport[];
  /** Uncaught errors of the load, and scripts and styles that do not exist. */
  errors: string[];
}

export interface Survey extends Operation {
  /** What could be read in some state. */
  text: string;
  usesWebGl: boolean;
  opening: Step[];
  /** How each control is reached. */
  origins: Record<string, readonly Step[] | undefined>;
}

export interface Subject {
  html: string;
  /** Frees its browser. */
  signal?: AbortSignal;
}

const PAGES_A_BROWSER = 100;
const pool = new BrowserPool(Twins.open, PAGES_A_BROWSER);

/** Runs `work` on a page, loaded in one view. What the page does to its browser ends in `onFault`; a fault of ours is thrown. */
export async function withPage<T>(
  { html, signal }: Subject,
  view: keyof typeof VIEWPORTS,
  work: (twins: Twins, site: PageSite) => Promise<T>,
  onFault: (fault: PageFault) => T,
): Promise<T> {
  try {
    return await pool.use(async (twins) => {
      const site = new PageSite(html);
      await twins.begin(site, VIEWPORTS[view]);
      const result = await work(twins, site);
      await twins.both((player) => player.end());
      return result;
    }, signal);
  } catch (error) {
    if (error instanceof PageFault) return onFault(error);
    throw error;
  }
}

function reportOf({ control, origin, tried, wasReached, evidence, error }: Finding): ControlReport {
  const { id, kind, label, isOptional, isWired } = control;
  const whyDead = (): string => {
    if (!origin) return "it is hidden or disabled in every state tried";
    if (tried.size === 0) return "the page is too slow for it to be tried";
    if (!wasReached) return "no pointer reaches it in any state tried";
    if (error) return `nothing changes, and the page throws ${error}`;
    return isWired ? "nothing that can be seen or heard changes" : "nothing listens to it";
  };
  const verdict = evidence ? "live" : "dead";
  return { id, verdict, kind, label, evidence: evidence ?? whyDead(), optional: isOptional || !origin };
}

async function operate(twins: Twins, site: PageSite, reads: boolean): Promise<Survey> {
  const { acted } = twins;
  const thrown = [...acted.errors];
  const search = new Search(twins, hintsIn(site.html), { reads });
  await search.run();
  const findings = [...search.findings.values()];
  const listed = findings.filter(({ control, evidence }) => evidence || control.id !== "body" || findings.length === 1);
  const controls = listed.map(reportOf);
  const errors = [...thrown, ...[...site.missing].map((url) => `${url} does not exist`)];
  const { unsupplied } = site;
  const isAlive = search.live.length > 0;
  // A page that works without the library is scored, or naming one would be a way out of any score.
  if (unsupplied && !(isAlive && thrown.length === 0 && controls.every((c) => c.optional || c.verdict === "live")))
    throw new Error(`a library could not be supplied: ${unsupplied}`);
  const origins = Object.fromEntries(findings.map(({ control, origin }) => [control.id, origin]));
  const { texts, usesWebGl, opening } = search;
  const found = { controls, errors, text: [...texts].join("\n"), usesWebGl, opening, origins };
  if (isAlive) return { hardFail: null, ...found };
  const isBlank = await acted.ask("isBlank");
  const hasControls = listed.some(({ control }) => control.isShown);
  if (thrown.length > 0 || (site.lacksScript && (isBlank || hasControls)))
    return { hardFail: "crash", reason: errors.join("; "), ...found };
  if (isBlank) return { hardFail: "blank", reason: "nothing is shown", ...found };
  return hasControls
    ? { hardFail: "unresponsive", reason: "no control does anything", ...found }
    : { hardFail: null, ...found };
}

/** Operates a page in the desktop view. */
export function surveyPage(page: Subject, { reads = false } = {}): Promise<Survey> {
  const nothing = { controls: [], errors: [], text: "", usesWebGl: false, opening: [], origins: {} };
  return withPage(
    page,
    "desktop",
    (twins, site) => operate(twins, site, reads),
    ({ kind, message }) => ({ hardFail: kind, reason: message, ...nothing }),
  );
}
