import { once } from "node:events";
import { type Command, Option } from "commander";
import { InputError } from "../../core/errors.ts";
import { addJudgeFlags, integer, type ScoringFlags, scoringOptions } from "../flags.ts";
import { openInBrowser } from "../open.ts";
import { print, printJson, tell } from "../terminal.ts";

const USUAL_PORT = 8177;

async function viewPaths(given: string[], flags: ScoringFlags & { port?: number; open: boolean }): Promise<void> {
  const { view } = await import("../../viewer/server.ts");
  const paths = given.length > 0 ? given : ["."];
  const start = (port: number) => view({ ...scoringOptions(flags), paths, port });
  // The same port each time keeps old addresses good.
  const viewing = await start(flags.port ?? USUAL_PORT).catch((error) => {
    if (flags.port === undefined && error instanceof InputError && error.message.startsWith("cannot listen"))
      return start(0);
    throw error;
  });
  const stopped = Promise.race(["SIGINT", "SIGTERM"].map((name) => once(process, name)));
  await (flags.json ? printJson({ url: viewing.url }) : print(`The viewer is at ${viewing.url}. Ctrl-C ends it.`));
  if (viewing.found === 0) tell(`There is no run in ${paths.join(", ")} yet. One that starts there will be shown.`);
  if (flags.open && process.stdout.isTTY) openInBrowser(viewing.url);
  await stopped;
  await viewing.close();
}

export function viewCommand(program: Command): void {
  const command = program
    .command("view")
    .summary("look at runs, training and audits in a browser")
    .description("look at runs, training and audits in a browser, and play tasks by hand")
    .argument("[dir...]", "runs, task files and certificates, or folders that hold them (default: this folder)")
    .option("--port <n>", `0 takes any free one (default: ${USUAL_PORT}, or any if that is in use)`, integer)
    .addOption(new Option("--env <module>", "an environment of your own, or openenv:URL, that the viewer may use"))
    .option("--no-open", "do not start a browser")
    .option("--json", 'print {"url": ...} once it listens');
  addJudgeFlags(command).action(viewPaths);
}
