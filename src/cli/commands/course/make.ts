import { type Command, Option } from "commander";
import type { MadeScene, MakeOptions } from "../../../course/make/index.ts";
import type { ModelSettings } from "../../../models/settings.ts";
import { addJudgeFlags, addSamplingFlags, amount, integer, type ScoringFlags, scoringOptions } from "../../flags.ts";
import { stopOnInterrupt } from "../../interrupt.ts";
import { counted, print, printJson, progressBar, tell } from "../../terminal.ts";

type Flags = Omit<MakeOptions, "judge"> & ScoringFlags & ModelSettings & { model: string };

function describe({ title, status, file, failure, reward, faults, scaffold, parts, usage }: MadeScene): string {
  const outcome = [
    failure ? `${status} (${failure})` : status,
    reward !== null && file && `reward ${reward.toFixed(2)}`,
    usage.outputTokens > 0 && `${usage.outputTokens} tokens written`,
  ];
  const origin =
    scaffold &&
    `${scaffold.used ? `${counted(parts?.changed.length ?? 0, "part")} changed in` : "from scratch; the nearest page is"} ${scaffold.file} (similarity ${scaffold.similarity.toFixed(2)})`;
  return [`${file ?? title}: ${outcome.filter(Boolean).join(", ")}`, ...(origin ? [origin] : []), ...faults].join(
    "\n  ",
  );
}

export function makeCommand(course: Command): void {
  const command = course
    .command("make")
    .description("make a slide, a page or a lesson from a brief, and score it")
    .argument("<brief>", "its words, a specification (.md, .txt), or the fields of a brief or a lesson (.yaml, .json)")
    .requiredOption("--model <model>", "openai:MODEL, anthropic:MODEL, files:DIR or checkpoint:DIR")
    .option("--kind <kind>", "slide, simulation, learning, diagram, game, 3d or code (default: slide)")
    .option("--out <path>", "a file, or a lesson's folder (default: named after the title)")
    .option("--best-of <n>", "drafts, of which the reward picks one (default: 1)", integer)
    .addOption(new Option("--repair [rounds]", "send the measured faults back").preset("2").argParser(integer))
    .option("--scaffolds <index>", 'edit the nearest page of an index, or of "starter"')
    .option("--min-similarity <share>", "below it, a page is written from scratch (default: 0.35)", amount)
    .option(
      "--prompts <dir>",
      "a checkout of CogEvol-4B or OpenMAIC; give it twice for both",
      (dir, earlier: string[] = []) => [...earlier, dir],
    )
    .option("--jobs <n>", "scenes at a time (default: 4)", integer)
    .option("--json", "print a line of JSON for each scene");
  addJudgeFlags(addSamplingFlags(command)).action(async (brief: string, flags: Flags) => {
    const { makeCourse } = await import("../../../course/make/index.ts");
    const { scenes, lesson, next } = await makeCourse({
      ...flags,
      ...scoringOptions({ ...flags, policy: flags.model }),
      brief,
      settings: flags,
      signal: stopOnInterrupt("interrupted. Every reply so far is kept; the same command resumes."),
      onProgress: progressBar("scenes"),
    });
    for (const scene of scenes) await (flags.json ? printJson(scene) : print(describe(scene)));
    if (lesson) await (flags.json ? tell : print)(`Open ${lesson.page}, or import ${lesson.classroom} in OpenMAIC.`);
    if (next) tell(next);
    if (scenes.some(({ status }) => status === "unscored")) tell("The same command goes on from the replies so far.");
    // A lesson's scene that is there is never asked for again.
    if (!flags.repair && scenes.some(({ failure, file }) => failure && (!file || /\.failed\.\w+$/.test(file))))
      tell("--repair sends the faults back to the model.");
    if (scenes.some(({ status }) => status !== "made" && status !== "kept")) process.exitCode = 1;
  });
}
