/** Starts a program with no network, no root and no file of the host's but its system programs. */

import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError, StopError, unknownChoice } from "../core/errors.ts";
import { findProgram } from "./programs.ts";
import { firstProcessOf, orElse } from "./watch.ts";

export interface Limits {
  /** For all commands together, and for one. */
  seconds: number;
  commandSeconds: number;
  memoryMb: number;
  /** For each writable folder. */
  diskMb: number;
  /** Threads count too. */
  processes: number;
}

export const LIMITS: Limits = { seconds: 600, commandSeconds: 60, memoryMb: 1024, diskMb: 128, processes: 128 };

export interface Confinement {
  /** The writable folders, which start empty and live in memory. */
  folders: readonly string[];
  limits: Limits;
  env: Record<string, string>;
  /** For Docker and Podman. */
  image?: string;
  /** Only for an agent that must reach its model: the host's network, and paths of the host's to read. */
  network?: boolean;
  mounts?: readonly string[];
}

export interface Confined {
  child: ChildProcessWithoutNullStreams;
  /** The engine does not bound the sum over all processes, so the caller has to. */
  needsWatching: boolean;
  kill(): Promise<void> | void;
}

const ENGINES = { bubblewrap: "bwrap", docker: "docker", podman: "podman" };
export const DEFAULT_IMAGE = "node:22-bookworm";
export const MB = 2 ** 20;

export const HOW_TO_GET_A_SANDBOX =
  'install bubblewrap, as with "apt-get install bubblewrap", or set GYMSMITH_SANDBOX to docker or podman';

export function chosenEngine(): { name: string; program?: string } {
  const name = process.env.GYMSMITH_SANDBOX || "bubblewrap";
  if (!Object.hasOwn(ENGINES, name))
    throw new InputError(`GYMSMITH_SANDBOX: ${unknownChoice("sandbox", name, Object.keys(ENGINES))}`);
  return { name, program: findProgram(ENGINES[name as keyof typeof ENGINES]) };
}

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"];
const FOR_THE_NETWORK = [
  "/etc/resolv.conf",
  "/etc/hosts",
  "/etc/nsswitch.conf",
  "/etc/ssl/certs",
  "/etc/pki/tls/certs",
];
/** Root would ignore the limit on processes, and read every file that is mounted. */
const UNUSED_ID = 60999;
const REAPING_MS = 5000;

/** Our own solutions, or the user's task files, may lie under /usr. */
const hiddenFolders = (): string[] =>
  [resolve(fileURLToPath(import.meta.url), "../../.."), process.cwd()].filter((folder) =>
    /^\/usr\/(?!(?:local\/?)?(?:s?bin|lib\d*|share)?$)/.test(folder),
  );

function bubblewrap(program: string, command: string[], { folders, limits, env, network, mounts = [] }: Confinement) {
  const args = [
    ..."--unshare-all --unshare-user --disable-userns --die-with-parent --as-pid-1 --cap-drop ALL".split(" "),
    ..."--uid 1000 --gid 1000 --hostname sandbox --proc /proc --dev /dev".split(" "),
    ...(network ? ["--share-net"] : []),
    ...[...SYSTEM, ...(network ? FOR_THE_NETWORK : [])].flatMap((path) => ["--ro-bind-try", path, path]),
    ...hiddenFolders().flatMap((folder) => ["--tmpfs", folder, "--remount-ro", folder]),
    ...[...folders, "/dev/shm"].flatMap((folder) => ["--size", `${limits.diskMb * MB}`, "--tmpfs", folder]),
    ...mounts.flatMap((path) => ["--ro-bind", path, path]),
    ..."--remount-ro /dev --remount-ro / --chdir / --".split(" "),
  ];
  const user = process.getuid?.() === 0 && { uid: UNUSED_ID, gid: UNUSED_ID };
  const child = spawn(program, [...args, ...command], { env, cwd: "/", detached: true, ...user });
  const end = (id: number): void => {
    if (child.exitCode === null && !child.signalCode) orElse(false, () => process.kill(id, "SIGKILL"));
  };
  const kill = (): void => {
    const { pid } = child;
    if (pid === undefined) return;
    // bwrap must outlive its child to reap it. Before there is one, only a signal to the group misses nothing.
    end(firstProcessOf(pid) ?? -pid);
    setTimeout(end, REAPING_MS, -pid).unref();
  };
  return { child, needsWatching: true, kill };
}

function container(program: string, command: string[], confinement: Confinement) {
  const {
    folders,
    limits,
    env,
    network,
    mounts = [],
    image = process.env.GYMSMITH_IMAGE || DEFAULT_IMAGE,
  } = confinement;
  const name = `gymsmith-${randomUUID()}`;
  // One of its own, since the limit on processes is counted by user.
  const user = randomInt(20_000, 60_000);
  const memory = `${limits.memoryMb + limits.diskMb}m`;
  const args = [
    ..."run --rm --interactive --read-only --cap-drop ALL --security-opt no-new-privileges --log-driver none".split(
      " ",
    ),
    ...["--name", name, "--hostname", "sandbox", "--user", `${user}:${user}`, "--network", network ? "host" : "none"],
    ...["--memory", memory, "--memory-swap", memory, "--pids-limit", `${2 * limits.processes}`, "--workdir", "/"],
    // Podman's defaults are above what some hosts allow.
    ...["--ulimit", "nofile=1024:1024", "--ulimit", `nproc=${2 * limits.processes}:${2 * limits.processes}`],
    ...folders.flatMap((folder) => ["--tmpfs", `${folder}:rw,exec,mode=1777,size=${limits.diskMb}m`]),
    ...mounts.flatMap((path) => ["--volume", `${path}:${path}:ro`]),
    ...Object.entries(env).flatMap(([key, value]) => ["--env", `${key}=${value}`]),
    ...["--entrypoint", command[0], "--", image, ...command.slice(1)],
  ];
  const child = spawn(program, args, { detached: true });
  const kill = (): Promise<void> =>
    new Promise((done) => execFile(program, ["kill", name], () => done(void child.stdin.destroy())));
  return { child, needsWatching: false, kill };
}

export function requireEngine(): { name: string; program: string } {
  const { name, program } = chosenEngine();
  if (!program)
    throw new StopError(
      `a policy's commands run only in a sandbox, and ${name} was not found; ${HOW_TO_GET_A_SANDBOX}`,
    );
  return { name, program };
}

/** `command` becomes process 1, so nothing inside outlives it. */
export function confine(command: string[], confinement: Confinement): Confined {
  const { name, program } = requireEngine();
  return (name === "bubblewrap" ? bubblewrap : container)(program, command, confinement);
}
