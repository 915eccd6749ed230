/**
 * A sandbox that lasts for an episode. Its first process is a bash that runs our orders, a line each, and ends each
 * answer with a mark. A policy that tampers with it gains nothing, since all that comes back counts as the policy's own.
 */

import { randomUUID } from "node:crypto";
import { onAbort } from "../core/concurrency.ts";
import { StopError } from "../core/errors.ts";
import { type Confined, type Confinement, confine, HOW_TO_GET_A_SANDBOX, MB } from "./confine.ts";
import { pack, type Tree, unpack } from "./tree.ts";
import { watch } from "./watch.ts";

export interface Ran {
  /** Standard output and error together. */
  output: Buffer;
  status: number;
  isTimedOut?: boolean;
}

const SUPERVISOR = 'while IFS= read -r order; do eval "$order"; done';
const ENV = {
  PATH: "/usr/local/bin:/usr/bin:/bin",
  HOME: "/tmp",
  LANG: "C.UTF-8",
  TZ: "UTC",
  PYTHONHASHSEED: "0",
  PYTHONDONTWRITEBYTECODE: "1",
};
const MOST_OUTPUT = 32 * MB;
/** Linux takes no longer argument. */
export const LONGEST_COMMAND = 130_000;
const GRACE_SECONDS = 10;
/** An image may have to be fetched. */
const START_SECONDS = 900;
const KILLED = 137;

/** Text as one word of a command. */
export const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** The same on one line, with no byte that a locale could misread. */
const orderWord = (text: string): string =>
  `$'${Buffer.from(text)
    .toString("latin1")
    .replace(/[^ -&(-[\]-~]/g, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`)}'`;

export class Shell {
  /** Why the sandbox was ended before its time. Its files are then gone. */
  stopped: string | undefined;
  secondsLeft: number;
  readonly #confined: Confined;
  readonly #closed: Promise<unknown>;
  readonly #releases: (() => void)[] = [];
  #onData: ((chunk: Buffer) => void) | undefined;
  #onEnd: (() => void) | undefined;
  #errors = "";

  private constructor(
    readonly confinement: Confinement,
    readonly signal?: AbortSignal,
  ) {
    this.secondsLeft = confinement.limits.seconds;
    this.#confined = confine(["bash", "--norc", "-c", SUPERVISOR], confinement);
    const { child } = this.#confined;
    child.stdin.on("error", () => {});
    // What is printed between commands waits for the next one.
    child.stdout.on("data", (chunk: Buffer) => this.#onData?.(chunk)).pause();
    child.stderr.on("data", (chunk: Buffer) => (this.#errors = `${this.#errors}${chunk}`.slice(-500)));
    child.on("error", ({ message }) => (this.#errors = message));
    this.#closed = new Promise((done) => child.on("close", done)).then(() => {
      this.stopped ??= "its shell was killed";
      this.#onEnd?.();
    });
    this.#releases.push(onAbort(signal, () => this.#stop("it was interrupted")));
  }

  static async start(options: Confinement, signal?: AbortSignal): Promise<Shell> {
    const confinement = { ...options, folders: [...new Set([...options.folders, "/tmp"])], env: ENV };
    const { memoryMb, diskMb, processes } = options.limits;
    const shell = new Shell(confinement, signal);
    // Here and not in the arguments, where every user of the machine could read a key.
    const variables = Object.entries(options.env).map(([key, value]) => orderWord(`${key}=${value}`));
    const limits = `-c 0 -d ${memoryMb * 1024} -f ${diskMb * 1024} -u ${2 * processes}`;
    const order = `variables=(${variables.join(" ")}); ulimit -n 1024; ulimit ${limits} && hash tar timeout head env`;
    try {
      const { status, output } = await shell.#ask(`{ ${order}; } 2>&1`, START_SECONDS);
      const cause = (shell.#errors || `${output}`).trim().split("\n").at(-1);
      if (status !== 0) throw new StopError(`the sandbox did not start (${cause}); ${HOW_TO_GET_A_SANDBOX}`);
    } catch (error) {
      await shell.close();
      throw error;
    }
    const { child, needsWatching } = shell.#confined;
    if (needsWatching) shell.#releases.push(watch(child.pid as number, confinement, (reason) => shell.#stop(reason)));
    return shell;
  }

  #stop(reason: string): void {
    if (this.stopped) return;
    this.stopped = reason;
    this.#onData = undefined;
    this.#confined.child.stdout.resume();
    void this.#confined.kill();
  }

  async #ask(order: string, seconds: number, input?: Buffer, mostBytes = MOST_OUTPUT): Promise<Ran> {
    const { stdin, stdout } = this.#confined.child;
    const mark = randomUUID();
    const ending = new RegExp(`${mark}(\\d{3})`);
    const chunks: Buffer[] = [];
    let [size, tail] = [0, ""];
    const timer = setTimeout(() => this.#stop("it no longer answered"), 1000 * (seconds + GRACE_SECONDS));
    const status = await new Promise<number>((done) => {
      if (this.stopped) return done(KILLED);
      this.#onEnd = () => done(KILLED);
      this.#onData = (chunk) => {
        chunks.push(chunk);
        size += chunk.length;
        tail = tail.slice(-64) + chunk.toString("latin1");
        const found = ending.exec(tail);
        if (found) {
          size -= tail.length - found.index;
          stdout.pause();
          done(Number(found[1]));
        } else if (size > mostBytes) this.#stop(`it printed or stored over ${Math.round(mostBytes / MB)} MB`);
      };
      // All of the input is taken, so that none of it is read as an order.
      const fed = input
        ? `head -c ${input.length} | { ${order}; s=$?; cat >/dev/null; exit $s; }`
        : `${order} </dev/null`;
      stdin.write(`${fed}; printf '${mark}%03d' $?\n`);
      if (input) stdin.write(input);
      stdout.resume();
    }).finally(() => clearTimeout(timer));
    this.signal?.throwIfAborted();
    return { output: Buffer.concat(chunks, size), status };
  }

  /** Runs one command in a bash of its own. What it starts in the background goes on, unless the command times out. */
  async run(command: string, folder: string, input?: Buffer): Promise<Ran> {
    const { commandSeconds, processes } = this.confinement.limits;
    const seconds = Math.max(0.01, Math.min(commandSeconds, this.secondsLeft));
    const program = `timeout -s KILL ${seconds.toFixed(2)} env -- "\${variables[@]}" bash --norc -c ${orderWord(command)}`;
    const started = performance.now();
    const ran = await this.#ask(
      `(ulimit -u ${processes}; cd ${orderWord(folder)}; exec ${program}) 2>&1`,
      seconds,
      input,
    );
    const spent = (performance.now() - started) / 1000;
    this.secondsLeft -= spent;
    if (ran.status !== KILLED || spent < seconds - 0.01) return ran;
    await this.#endProcesses();
    return { ...ran, isTimedOut: true };
  }

  async #endProcesses(): Promise<void> {
    // From process 1, this reaches every other. The loop waits until the last is gone.
    await this.#ask("while kill -9 -1 2>/dev/null; do sleep 0.01; done", 0);
  }

  /** Says what went wrong, if the files do not fit. */
  async put(tree: Tree): Promise<string | undefined> {
    const { status, output } = await this.#ask("tar -x -f - -C / 2>&1", 60, pack(tree));
    return status === 0 ? undefined : (this.stopped ?? `${output}`.split("\n")[0]);
  }

  /** Ends every process, and gives what `folders` hold. Undefined if the sandbox was stopped. */
  async take(folders: readonly string[]): Promise<Tree | undefined> {
    await this.#endProcesses();
    const names = folders.map((folder) => orderWord(folder.slice(1))).join(" ");
    const most = folders.length * this.confinement.limits.diskMb * MB;
    const order = `(cd /; chmod -R u+rX ${names}; exec tar -c -f - ${names}) 2>/dev/null`;
    const { output } = await this.#ask(order, 60, undefined, 2 * most);
    const tree = this.stopped ? undefined : unpack(output, folders, most);
    if (!tree) this.#stop("its files take more room than the disk has");
    return tree;
  }

  /** When this resolves, no process of the sandbox is left. */
  async close(): Promise<void> {
    for (const release of this.#releases.splice(0)) release();
    this.#stop("it was closed");
    await this.#closed;
  }
}
