import { BrowserPool } from "../../../sandbox/browser-pool.ts";
import { PageFault } from "../../../sandbox/browser-tab.ts";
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
  /** The reward overlooks it when it is dead: it may be no control, need input that cannot be guessed, or be disabled. */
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
  opening: Step[];
  /** How each control is reached. */
  origins: Record<string, Step[]>;
}

const PAGES_A_TAB = 100;
const pool = new BrowserPool(Twins.open, PAGES_A_TAB);

/** Runs `work` on a page. What the page does to its tab ends in `onFault`; a fault of ours is thrown. */
export async function withPage<T>(
  html: string,
  work: (twins: Twins, site: PageSite) => Promise<T>,
  onFault: (fault: PageFault) => T,
): Promise<T> {
  for (let isRetry = false; ; isRetry = true) {
    try {
      return await pool.use((twins) => work(twins, new PageSite(html)));
    } catch (error) {
      if (!(error instanceof PageFault)) throw error;
      // A tab can die of something else than its page, but hardly twice.
      if (error.kind === "hang" || isRetry) return onFault(error);
    }
  }
}

function reportOf({ control, evidence, isBlocked, wasEnabled }: Finding, isCutShort: boolean): ControlReport {
  const { id, kind, label, isOptional, isWired } = control;
  const blocked = isCutShort
    ? "the page is too slow for it to be tried"
    : "it is covered or disabled in every state tried";
  const dead = isBlocked ? blocked : isWired ? "nothing that can be seen or heard changes" : "nothing listens to it";
  return {
    id,
    verdict: evidence ? "live" : "dead",
    kind,
    label,
    evidence: evidence ?? dead,
    optional: isOptional || (isBlocked && !wasEnabled),
  };
}

async function operate(twins: Twins, site: PageSite, reads: boolean): Promise<Survey> {
  await twins.begin(site, VIEWPORTS.desktop);
  await twins.reach([]);
  const thrown = [...twins.acted.tab.errors];
  const search = new Search(twins, { reads });
  await search.run();
  const findings = [...search.findings.values()];
  const controls = findings
    .filter(({ control, evidence }) => evidence || control.id !== "body" || findings.length === 1)
    .map((finding) => reportOf(finding, search.isCutShort));
  const errors = [...thrown, ...[...site.missing].map((url) => `${url} does not exist`)];
  const [unsupplied] = site.unsupplied;
  const isWhole =
    search.live.length > 0 && thrown.length === 0 && controls.every((c) => c.optional || c.verdict === "live");
  // A page that works without the library is scored, or naming one would be a way out of any score.
  if (unsupplied && !isWhole) throw new Error(`a library could not be supplied: ${unsupplied}`);
  const origins = Object.fromEntries(findings.map(({ control, origin }) => [control.id, origin]));
  const found = { controls, errors, text: [...search.lines].join("\n"), opening: search.opening, origins };
  if (search.live.length > 0) return { hardFail: null, ...found };
  if (thrown.length > 0) return { hardFail: "crash", reason: errors.join("; "), ...found };
  if (await twins.twin.ask("isBlank")) return { hardFail: "blank", reason: "nothing is shown", ...found };
  return controls.length > 0
    ? { hardFail: "unresponsive", reason: "no control does anything", ...found }
    : { hardFail: null, ...found };
}

/** Operates a page in the desktop view. */
export function surveyPage(html: string, { reads = false } = {}): Promise<Survey> {
  const nothing = { controls: [], errors: [], text: "", opening: [], origins: {} };
  return withPage(
    html,
    (twins, site) => operate(twins, site, reads),
    ({ kind, message }) => ({ hardFail: kind, reason: message, ...nothing }),
  );
}
