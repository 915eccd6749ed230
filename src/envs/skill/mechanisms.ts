/** Each mechanism family as work in a folder: data files, a playbook, and a plan that its solver grades. */

import { isJsonObject, tryJson } from "../../core/json.ts";
import type { Measurement } from "../../core/reward.ts";
import { type Problem, problems } from "../mechanism/index.ts";
import { type WorkspaceEnvironment, workspaceEnvironment } from "./environment.ts";
import { type Job, workdirOf } from "./job.ts";
import { PLAYBOOKS } from "./playbooks.ts";
import { skillOf } from "./unrelated.ts";
import { verify } from "./verifier.ts";
import type { Left } from "./workspace.ts";

type PlanJob = Job & { problem: unknown };

const PLAN = "plan.json";
const LARGEST_PLAN = 2 ** 20;

const writing = (plan: unknown[]): string => `cat >${PLAN} <<'JSON'\n${JSON.stringify({ plan })}\nJSON`;
const bullets = (lines: string[]): string => lines.map((line) => `- ${line}\n`).join("");

function tableOf(rows: Record<string, unknown>[]): string {
  const cells = rows.map((row) => Object.values(row).map((value) => [value].flat().join(" ")));
  return [Object.keys(rows[0]), ...cells].map((row) => `${row.join()}\n`).join("");
}

function environmentOf(problem: Problem): WorkspaceEnvironment<PlanJob> {
  const playbook = skillOf(
    `${problem.name}-playbook`,
    `How to find the best plan for problems of this kind: ${problem.summary.replace(/,? (?:when|against hidden|while) .*|(?: of| with) hidden \w+/, "").toLowerCase()}.`,
    `# Playbook\n\n${PLAYBOOKS[problem.name]}\n\nWrite it as a program, and replay the plan against the rules before you hand it in.`,
  );
  return workspaceEnvironment<PlanJob>({
    name: `skill/mechanism/${problem.name}`,
    summary: `mechanism/${problem.name} from data files, with a playbook and a graded plan`,
    levels: problem.levels,
    async draw(draw) {
      const { secret, tags, words, text, data, step, plans } = await problem.draw(draw);
      const instruction = `You run ${words.setting}, and have to decide about ${data.rows.length} ${words.items}. \`rules.md\` has the rules, \`rows.csv\` the ${words.items} (a list is written with spaces), and \`terms.json\` the terms that hold for all. Every figure is exact.

Write \`${PLAN}\` as {"plan": [STEP, STEP, ...]}, with your decisions in order, and leave the other files as they are. Make the result as high as you can: the score runs from 0, for a simple rule of thumb, to 1, for the best plan. The plan is carried out up to the first step that is malformed or breaks a rule.`;
      const steps = [
        `A step is an object that fits \`step.schema.json\`. ${text.decide}`,
        `A step can also be null, which is a pass. ${text.pass}`,
        "From where the plan stops, every decision is a pass.",
      ];
      const files = {
        "rules.md": `# Rules\n\n${bullets(text.rules)}\n# Steps\n\n${bullets(steps)}`,
        "rows.csv": tableOf(data.rows),
        "terms.json": `${JSON.stringify(data.terms)}\n`,
        "step.schema.json": `${JSON.stringify(step)}\n`,
      };
      const checks: Job["checks"] = [
        { type: "unchanged" },
        {
          type: "json",
          path: PLAN,
          schema: { type: "object", required: ["plan"], properties: { plan: { type: "array" } } },
        },
      ];
      const solutions = { solution: writing(plans.best), shortcuts: { "rule of thumb": writing(plans.byDefault) } };
      return {
        job: { instruction, files, skills: [playbook], ...solutions, checks, problem: secret },
        tags: { family: problem.name, band: `${tags?.band}` },
      };
    },
    checkSecret: (job) => problem.checkSecret(job.problem),
    async grade(job: PlanJob, left: Left, signal?: AbortSignal): Promise<Measurement> {
      const checked = await verify(job, left, signal);
      const file = left.tree?.get(`${workdirOf(job)}/${PLAN}`);
      if (checked.value === 0 || file?.type !== "file") return checked;
      const json = file.bytes.length <= LARGEST_PLAN && tryJson(`${file.bytes}`.trim());
      if (!isJsonObject(json)) return { ...checked, value: 0, cause: "json", reason: `${PLAN} is over 1 MB` };
      const scored = await problem.score(job.problem, json.plan as unknown[]);
      return { ...scored, figures: { ...checked.figures, ...scored.figures } };
    },
  });
}

export const PLANNING = problems.map(environmentOf);
