import type { Command } from "commander";
import type { WorkerOptions } from "../../actions/worker.ts";
import { addConnectionFlags, integer } from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { tell, warn } from "../terminal.ts";

async function work(flags: WorkerOptions): Promise<void> {
  const signal = stopOnInterrupt();
  const { worker } = await import("../../actions/worker.ts");
  await worker({ ...flags, signal, onWarning: warn, onReady: (address) => tell(`Taking rollouts from ${address}.`) });
}

export function workerCommand(program: Command): void {
  const command = program
    .command("worker")
    .description('play the rollouts that "run --redis" queues, until stopped')
    .requiredOption("--redis <url>", "redis://HOST:PORT; the password may be in REDIS_PASSWORD")
    .option("--jobs <n>", "episodes at a time (default: 8)", integer)
    .option("--env <modules>", "the environments that are not built in, with commas; it plays no others");
  addConnectionFlags(command).option("--judge-base-url <url>", "the judge's server, if it is another").action(work);
}
