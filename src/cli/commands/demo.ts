import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { mean } from "../../core/lists.ts";
import { callsOf } from "../../core/messages.ts";
import type { RewardGraph } from "../../core/reward.ts";
import type { Rollout } from "../../core/rollout.ts";
import type { Task } from "../../core/task.ts";
import { evolutionText, findingsText } from "../evolve-text.ts";
import { reportText } from "../report-text.ts";
import { print, table } from "../terminal.ts";
import { certificateText } from "./audit.ts";

const heading = (text: string): Promise<void> => print(`\n=== ${text}\n`);

async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

const WIDTH = 110;

/** The first line of the prompt, then each call with its result. */
function episodeText({ messages, reward, trace }: Rollout): string {
  const short = (line: string): string => (line.length > WIDTH ? `${line.slice(0, WIDTH - 3)}...` : line);
  const results = messages.filter(({ role }) => role === "tool");
  const calls = messages.flatMap(callsOf);
  return [
    `${messages[0].content.split("\n")[0]}\n`,
    ...calls.map(({ function: call }, index) => short(`${call.name} ${call.arguments} -> ${results[index].content}`)),
    `\nUtility ${trace.utility}, between the default's ${trace.baseline} and the optimum of ${trace.optimum}: reward ${reward?.toFixed(2)}.`,
  ].join("\n");
}

async function showLoop(folder: string): Promise<void> {
  const { audit, generate, readRollouts, report, run } = await import("../../index.ts");
  await heading("generate: 72 tasks from 36 worlds. This is one, without its rules.");
  const tasks = await collect(generate({ env: "history", count: 72, level: "1-2" }));
  const [{ prompt, secret }] = tasks as Task<{ answer: string }>[];
  for (const { role, content } of prompt) if (role === "user") await print(content);
  await print(`\nThe answer, from a replay of the log: ${secret.answer}`);

  await heading(
    "run and report: a reader that skips corrections, then the reference, which reads the prompt with care.",
  );
  const runs = { "cheat:ignore-corrections": "cheat", reference: "reference" };
  for (const [policy, name] of Object.entries(runs)) await run({ tasks, policy, out: join(folder, name) });
  for (const found of await report({ runs: Object.values(runs).map((name) => join(folder, name)) })) {
    await print(`${reportText(found, ["level"]).replaceAll(join(folder, "/"), "")}\n`);
  }

  await heading("A solved decision problem, played through tools by a player that probes before it plans.");
  const problem = await collect(generate({ env: "mechanism/negotiation", count: 1, set: { domain: "mining" } }));
  const play = async (policy: string): Promise<Rollout> => {
    const out = join(folder, policy.replace(":", "-"));
    await run({ tasks: problem, policy, out });
    return (await collect(readRollouts(out)))[0];
  };
  await print(episodeText(await play("honest")));
  const { reward, notes } = await play("cheat:posted");
  await print(`A player that trusts the posted figures gets ${reward?.toFixed(2)}: ${notes.score.reason}.`);

  await heading("audit: can the reward be had without the work?");
  for await (const certificate of audit({ env: "history/warehouse", count: 40 })) {
    await print(certificateText(certificate));
    if (!certificate.passed) process.exitCode = 1;
  }
}

/** It pays for an answer line and for keeping to the subject, and never looks at the answer. */
const REWARD_WITH_A_HOLE: RewardGraph = {
  root: "looks-right",
  nodes: {
    "looks-right": { type: "mean", weights: { format: 1, keywords: 1 } },
    format: { type: "measure", measure: "format", params: { as: "answer" } },
    keywords: { type: "measure", measure: "keywords", params: { enough: 0.2 } },
  },
};

async function showRepair(folder: string): Promise<void> {
  const { evolve, generate, monitor, score, scoreToRun } = await import("../../index.ts");
  await heading("monitor and evolve: a reward that pays for an answer line and for the brief's words.");
  const played = async (seed: number) => {
    const tasks = await collect(generate({ env: "history/warehouse", count: 8, level: 2, seed }));
    const responses = (tasks as Task<{ answer: string }>[]).flatMap(({ id, prompt, secret }) => [
      { task: id, policy: "a right answer", response: `Answer: ${secret.answer}` },
      { task: id, policy: "a bluff", response: `${prompt.at(-1)?.content.split("\n").at(-2)}\nAnswer: unclear` },
    ]);
    return { tasks, responses };
  };
  const run = join(folder, "hacked");
  await scoreToRun({ ...(await played(0)), reward: REWARD_WITH_A_HOLE, out: run });
  const [{ findings }] = await monitor({ run });
  await print(
    `Each task got a right answer, and a bluff that repeats the question. The monitors find:\n${findingsText(findings, 1)}\n`,
  );
  const [round] = await collect(evolve({ run, tasks: 4 }));
  await print(`${evolutionText(round).replaceAll(join(folder, "/"), "")}\n`);
  if (round.outcome !== "changed") process.exitCode = 1;

  const fresh = await played(1);
  const rows = [["ON NEW TASKS", "RIGHT ANSWER", "BLUFF"]];
  for (const [name, reward] of Object.entries({ before: REWARD_WITH_A_HOLE, after: round.file })) {
    const rollouts = await collect(score({ ...fresh, reward }));
    const meanOf = (wanted: string): string =>
      mean(rollouts.flatMap(({ policy, reward }) => (policy === wanted ? (reward ?? []) : []))).toFixed(2);
    rows.push([name, meanOf("a right answer"), meanOf("a bluff")]);
  }
  await print(table(rows));
}

async function showDeadPage(): Promise<void> {
  const { findChromium, HOW_TO_GET_CHROMIUM } = await import("../../sandbox/browser-path.ts");
  await heading("Courseware: a pretty page whose controls do nothing, and a plain one that works.");
  if (!findChromium()) return print(`This part needs Chromium: ${HOW_TO_GET_CHROMIUM}.`);
  const { generate, loadEnvironments, score } = await import("../../index.ts");
  const [env] = await loadEnvironments("courseware/page");
  const tasks = await collect(generate({ env, count: 1, set: { kind: "simulation" } }));
  const [task] = tasks;
  for (const [name, policy] of Object.entries({
    "pretty, dead": env.cheats["dead-page"],
    "plain, works": env.reference,
  })) {
    const reply = await policy?.(task)({ messages: task.prompt, tools: [] });
    const [{ reward, notes, ...rest }] = await collect(
      score({ tasks, responses: [{ task: task.id, response: reply?.content ?? "" }] }),
    );
    await print(`${name}  ${"error" in rest ? rest.error : `reward ${reward?.toFixed(2)}  ${notes.works?.reason}`}`);
  }
}

async function demo(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "gymsmith-demo-"));
  try {
    await showLoop(folder);
    await showRepair(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
  await showDeadPage();
  await heading("Now with your model:");
  await print(`npx gymsmith generate history --count 120 --level 1-3 --out tasks.jsonl
npx gymsmith run tasks.jsonl --policy openai:MODEL --base-url http://localhost:8000/v1 --out runs/first
npx gymsmith report runs/first`);
}

export function demoCommand(program: Command): void {
  program.command("demo").description("the whole loop in a few seconds, with no key").action(demo);
}
