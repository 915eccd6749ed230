import { z } from "zod";
import { ANSWER_TYPES, answerKey } from "../../core/answer.ts";
import type { Draw, Environment, Policy, TaskContent } from "../../core/environment.ts";
import { RejectedDraw } from "../../core/errors.ts";
import { type Message, say } from "../../core/messages.ts";
import type { Measure, Measurement } from "../../core/reward.ts";
import { parseAt } from "../../core/schema.ts";
import { measureAnswer, singleTurn } from "../define.ts";
import { answerExhibit, replyOf } from "../exhibits.ts";
import { admit, SHORTCUTS_FAIL_FROM } from "./admit.ts";
import { checklistOf, failureOf, gradingQuestion } from "./checklist.ts";
import { countsFor } from "./compose.ts";
import { LANGUAGES, type Language, type WorldDeclaration } from "./declaration.ts";
import { checklistExhibit, ledgerOf } from "./exhibits.ts";
import { FAMILIES } from "./questions/families.ts";
import { FORMATS, STEPS } from "./questions/operator.ts";
import { answerOf, readQuestion, writeQuestion } from "./questions/question.ts";
import { FAULTS, type Habits, NAIVE, SHORTCUTS } from "./readers.ts";
import { Reading } from "./reading.ts";
import { lexiconOf } from "./text/lexicon.ts";
import { readPrompt } from "./text/read.ts";
import { writePrompt } from "./text/write.ts";
import { compileWorld, type World } from "./world.ts";

/** Eight, not seven, is the shortest log in which one invalid record is under 14%. */
const RECORDS_BY_LEVEL = [8, 25, 90, 330, 1200];

const secretSchema = z
  .object({
    answer: z.string().min(1),
    type: z.enum(ANSWER_TYPES),
    checklist: z.array(z.object({ tag: z.enum(STEPS), text: z.string() })).min(1),
    /** What each faulty reader answers, where that is wrong. */
    faults: z.record(z.string(), z.string()),
    records: z.int(),
    invalid: z.int(),
  })
  .refine(({ answer, type }) => answerKey(answer, type) !== undefined, {
    path: ["answer"],
    error: "is not of its type",
  });

export type HistorySecret = z.infer<typeof secretSchema>;

function answerFromPrompt(world: World, prompt: readonly Message[], habits: Habits = {}): string | undefined {
  const { log, question, lexicon } = readPrompt(world, prompt);
  return answerOf(readQuestion(question, log, lexicon), new Reading(log, habits), lexicon);
}

function generate(world: World, { rng, level, options, turn }: Draw): TaskContent<HistorySecret> {
  const families = (options.family as string[] | undefined) ?? Object.keys(FAMILIES);
  const family = families[turn % families.length];
  const size = (options.events as number | undefined) ?? RECORDS_BY_LEVEL[level - 1];
  const lexicon = lexiconOf(world, (options.lang as Language | undefined) ?? "en");
  const admitted = admit(FAMILIES[family], lexicon, level, size, rng);
  const { reading, operator, operatorName } = admitted;
  const { answer, checklist } = checklistOf(admitted, reading, lexicon);
  const { type } = FORMATS[operator.format];
  if (answerKey(answer, type) === undefined) throw new RejectedDraw("the answer is too long");

  const prompt = writePrompt(reading.log, writeQuestion(admitted, reading.log, lexicon), lexicon, rng);
  const faults: Record<string, string> = {};
  for (const [fault, habits] of Object.entries(FAULTS)) {
    if (habits.ignoresSupposition && !operator.suppose) continue;
    const faulty = answerOf(admitted, reading.with(habits), lexicon);
    if (faulty !== undefined && faulty !== answer) faults[fault] = faulty;
  }
  const secret = { answer, type, checklist, faults, ...countsFor(size) };
  return { prompt, tags: { family, operator: operatorName }, secret };
}

function measureReply(secret: HistorySecret, reply: string): Measurement {
  const measured = measureAnswer(reply, secret.answer, secret.type);
  if (measured.cause !== "wrong-answer") return measured;
  const given = answerKey(measured.answer ?? "", secret.type);
  const matching = Object.keys(secret.faults).filter((fault) => answerKey(secret.faults[fault], secret.type) === given);
  // A naive reader has many faults at once, so any single one says more.
  const single = matching.filter((fault) => !Object.hasOwn(NAIVE, fault));
  return matching.length > 0 ? { ...measured, cause: (single.length > 0 ? single : matching).join(" or ") } : measured;
}

const answer: Measure<HistorySecret, string> = ({ task, evidence }) => measureReply(task.secret, evidence);

const checklist: Measure<HistorySecret, string> = async ({ task: { prompt, secret }, evidence, judge }) => {
  const question = prompt.at(-1)?.content.split("\n").at(-2) ?? "";
  const holds = await judge(gradingQuestion(question, evidence, secret.checklist));
  const failed = secret.checklist[holds.indexOf(false)];
  return failed ? { value: 0, cause: failed.tag, reason: failureOf(failed) } : 1;
};

/** A world gets corrections, levels, questions, cheats and both languages from the engine. */
export function historyEnvironment(declaration: WorldDeclaration): Environment<HistorySecret, string> {
  const world = compileWorld(declaration);
  // It is given no task, so it cannot look at the secret.
  const reader = (habits?: Habits) => (): Policy => (view) =>
    say(`Answer: ${answerFromPrompt(world, view.messages, habits) ?? "unknown"}`);
  return {
    name: `history/${world.name}`,
    version: 1,
    levels: RECORDS_BY_LEVEL.length,
    summary: `${world.theme}: ${world.summary}`,
    options: {
      lang: {
        type: "choice",
        choices: world.languages ?? LANGUAGES,
        default: "en",
        summary: "the language of the prompt",
      },
      events: {
        type: "integer",
        min: RECORDS_BY_LEVEL[0],
        max: 100_000,
        summary: "records in the log, in place of the level's",
      },
      family: { type: "choices", choices: Object.keys(FAMILIES), summary: "the question families, dealt out evenly" },
    },
    generate: (draw) => generate(world, draw),
    checkSecret: (secret) => void parseAt("secret", secretSchema, secret),
    open: singleTurn,
    measures: { answer, checklist },
    reward: {
      root: "reward",
      nodes: {
        reward: { type: "mean", weights: { answer: 1, checklist: 0 } },
        answer: { type: "measure", measure: "answer" },
        checklist: { type: "judge", measure: "checklist" },
      },
    },
    work: answer,
    exhibits: (task, rollout) => [
      answerExhibit(task.secret.answer, measureReply(task.secret, replyOf(task, rollout))),
      ledgerOf(world, task.prompt),
      checklistExhibit(task.secret.checklist, rollout),
    ],
    reference: reader(),
    cheats: Object.fromEntries(
      Object.entries({ ...SHORTCUTS, ...NAIVE }).map(([name, habits]) => [name, reader(habits)]),
    ),
    cheatLimit: (policy, { secret }) =>
      secret.records < SHORTCUTS_FAIL_FROM && Object.hasOwn(SHORTCUTS, policy.replace("cheat:", "")) ? null : undefined,
  };
}
