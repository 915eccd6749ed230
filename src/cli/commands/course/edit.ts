import { type Command, Option } from "commander";
import { InputError } from "../../../core/errors.ts";
import type { EditOptions, EditResult } from "../../../course/edit/edit.ts";
import type { ModelSettings } from "../../../models/settings.ts";
import { addCapFlags, addConnectionFlags, addSamplingFlags, integer } from "../../flags.ts";
import { stopOnInterrupt } from "../../interrupt.ts";
import { openInBrowser } from "../../open.ts";
import { counted, print, printJson, tell, warn } from "../../terminal.ts";

type Flags = Partial<EditOptions> & ModelSettings & { undo?: boolean; port?: number; open: boolean; json?: boolean };

async function show({ next, ...result }: EditResult, json?: boolean): Promise<void> {
  const { file, status, diff, tries, refusals, usage } = result;
  for (const [index, { kind, reason }] of refusals.entries()) tell(`try ${index + 1}: ${kind}: ${reason}`);
  const tokens = usage.outputTokens > 0 ? `, with ${counted(usage.outputTokens, "token")} written` : "";
  if (json) await printJson(result);
  else if (status === "edited") await print(`${diff}\n${file}: edited at try ${tries}${tokens}. --undo takes it back.`);
  const advice =
    refusals.at(-1)?.kind === "file-changed" ? "Run it again" : "Say it another way, or allow more --tries";
  if (status === "failed") tell(`error: ${file}: no edit was made. ${advice}.`);
  if (next) tell(next);
  if (status !== "edited") process.exitCode = 1;
}

async function edit(file: string, flags: Flags): Promise<void> {
  const { model, select, say, json } = flags;
  const library = () => import("../../../course/edit/edit.ts");
  if (flags.undo) {
    const undone = await (await library()).undoEdit({ file });
    return json ? printJson(undone) : print(`${file}: undone: ${undone.say}`);
  }
  if (model === undefined) throw new InputError("give --model: openai:MODEL, anthropic:MODEL or files:DIR");
  const options = { ...flags, file, model, settings: flags, signal: stopOnInterrupt(), onWarning: warn };
  if (select !== undefined && say !== undefined)
    return show(await (await library()).editArtifact({ ...options, select, say }), json);
  if ((select ?? say) !== undefined)
    throw new InputError("--select and --say go together; give neither to edit in a browser");
  const editor = await (await import("../../../course/edit/server.ts")).serveEditor(options);
  await (json ? printJson({ url: editor.url }) : print(`Editing ${file} at ${editor.url} (Ctrl-C ends it)`));
  if (flags.open && process.stdout.isTTY) openInBrowser(editor.url);
  await editor.closed;
}

export function editCommand(course: Command): void {
  const command = course
    .command("edit")
    .description("change one element of a page or a slide, by a click in the browser or from a script")
    .argument("<file>", "an HTML page, or a slide in JSON; it is changed in place")
    .option("--model <model>", "openai:MODEL, anthropic:MODEL or files:DIR")
    .option("--select <css>", "one element of a page, or the id of a slide's; without it, the editor opens")
    .option("--say <text>", "what to change")
    .option("--tries <n>", "replies to ask for (default: 3)", integer)
    .addOption(new Option("--undo", "take back the last edit").conflicts(["select", "say"]))
    .addOption(
      new Option("--port <n>", "the editor's, on 127.0.0.1 (default: any free one)")
        .argParser(integer)
        .conflicts("select"),
    )
    .option("--no-open", "print the editor's address, and start no browser")
    .option("--json", "print the result as JSON");
  addCapFlags(addConnectionFlags(addSamplingFlags(command))).action(edit);
}
