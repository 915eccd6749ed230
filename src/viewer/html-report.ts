/** The app and its answers, as one file that works from disk. */

import { statSync } from "node:fs";
import type { ScoringOptions } from "../actions/workbench.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { range } from "../core/lists.ts";
import { checkInteger } from "../core/schema.ts";
import { FORMAT } from "../core/task.ts";
import { writeWhole } from "../core/write.ts";
import { Library } from "./library.ts";
import type { Query, RolloutKey } from "./listing.ts";
import { type Packed, questionKey, type Reply } from "./packed.ts";
import { pageOfApp } from "./page.ts";
import { type Answer, type Questions, questionsOn } from "./questions.ts";
import type { IndexedRow, RunIndex } from "./run-index.ts";
import { Shelf } from "./shelf.ts";
import { Stage } from "./stage.ts";

export interface HtmlReportOptions extends Pick<ScoringOptions, "env" | "signal" | "onProgress" | "onWarning"> {
  /** As `view` takes them. */
  paths: readonly string[];
  out: string;
  /** How many transcripts of each run the file holds. The default is 200. The figures are always of all. */
  rollouts?: number;
  k?: number;
}

/** Of JSON, before it is compressed. A browser must hold it as one string. */
const LARGEST_CONTENT = 2 ** 28;

/** The example of each cause, then rollouts at even steps through the run. */
function choose(run: RunIndex, examples: readonly RolloutKey[], count: number): IndexedRow[] {
  const chosen = new Set(examples.slice(0, count).map(({ task, sample }) => run.row(task, sample)));
  const rest = run.rows.filter((row) => !chosen.has(row));
  const room = Math.min(rest.length, count - chosen.size);
  for (const at of range(room)) chosen.add(rest[Math.floor((at * rest.length) / room)]);
  return run.rows.filter((row) => chosen.has(row));
}

export async function writeHtmlReport(options: HtmlReportOptions): Promise<void> {
  const { paths, out, rollouts = 200, k, signal, onProgress, onWarning } = options;
  checkInteger("--rollouts", rollouts, 0);
  if (k !== undefined) checkInteger("--k", k, 1);
  // In "--html audit.jsonl runs/first", the file was meant as an input.
  if (!/\.html?$/i.test(out) && statSync(out, { throwIfNoEntry: false })?.isFile())
    throw new InputError(`--html would replace ${out}; give it a name that ends in .html`);
  const library = new Library(await Shelf.open(paths));
  const questions = questionsOn(library, await Stage.open(options), k);
  // Tasks are there to be played, which takes a server.
  const sources = (await questions.shelf()).filter(({ type }) => type !== "tasks");
  if (sources.length === 0) throw new InputError(`there is no run, training run or certificate in ${paths.join(", ")}`);

  const packed: Packed = { format: FORMAT, replies: { [questionKey("shelf", {})]: { answer: sources } }, rows: {} };
  let size = 0;
  const keep = (name: string, query: Query, reply: Reply): void => {
    size += JSON.stringify(reply).length;
    if (size > LARGEST_CONTENT) throw new InputError(`${out} would be too large for a browser; give fewer --rollouts`);
    packed.replies[questionKey(name, query)] = reply;
  };
  async function pack<Name extends keyof Questions>(name: Name, query: Query): Promise<Answer<Name>> {
    signal?.throwIfAborted();
    const answer = (await questions[name](query)) as Answer<Name>;
    keep(name, query, { answer });
    return answer;
  }
  /** A reason may quote a reply, or give the answer. */
  async function packOverview(query: Query): Promise<Answer<"overview">> {
    const overview = await pack("overview", query);
    if (rollouts === 0) for (const { example } of overview.causes) example.reason = undefined;
    return overview;
  }
  /** The file gives the reason where the answer would stand. */
  const warned = new Set<string>();
  async function tryToPack(name: keyof Questions, query: Query): Promise<void> {
    signal?.throwIfAborted();
    const reply = await questions[name](query).then(
      (answer: unknown) => ({ answer }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    if ("error" in reply && warned.size < warned.add(`${name} ${query.id}`).size)
      onWarning?.(`${query.id}: left out of "${name}": ${reply.error}`);
    keep(name, query, reply);
  }

  const wanted: Query[] = [];
  const [first] = sources.filter(({ type, parent }) => type === "run" && !parent);
  for (const { id, type, parent } of sources) {
    if (type === "audit") await pack("audit", { id });
    if (type === "training") for (const name of ["training", "drift"] as const) await pack(name, { id });
    if (type !== "run") continue;
    for (const name of ["glance", "variants", "versions"] as const) await pack(name, { id });
    const { envs, versions } = await pack("choices", { id });
    for (const part of [...envs.map((env) => ({ env })), ...versions]) await packOverview({ id, ...part });
    const { causes, skipped } = await packOverview({ id });
    if (skipped.count > 0) onWarning?.(`${id}: lines that cannot be read are left out, such as ${skipped.first[0]}`);
    if (!parent && id !== first.id) await tryToPack("compare", { id: first.id, other: id });
    const examples = causes.map(({ example }) => example);
    const rows = choose(await library.run(id), examples, rollouts);
    packed.rows[id] = rows.map(({ span: _, trace: __, ...row }) => row);
    for (const { task, sample } of rows) wanted.push({ id, task: task.id, sample: `${sample}` });
  }
  for (const [done, query] of wanted.entries()) {
    for (const name of ["rollout", "exhibits"] as const) await tryToPack(name, query);
    onProgress?.(done + 1, wanted.length);
  }
  await writeWhole(out, [pageOfApp(packed)]);
}
