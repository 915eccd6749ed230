/** Finds a Python that can run the learner, and sets one up only where there is none. */

import { execFile } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { cachePath } from "../../core/cache.ts";
import { codeOf, InputError, messageOf, StopError } from "../../core/errors.ts";
import { shortHash } from "../../core/hash.ts";
import { lockFolder } from "../../core/lock.ts";
import type { BackendName } from "./calls.ts";

const TORCH = "2.13.0";
const TRANSFORMERS = "transformers==5.16.1";
/** Only INT8 models need it, so a user's Python may lack it. */
const QUANTIZER = 'compressed-tensors==0.21.0; python_version >= "3.11"';

/** What is installed in a Python of our own. A user's may have other releases. */
const TESTED: Record<BackendName, string[]> = {
  torch: [`torch==${TORCH}`, TRANSFORMERS, "peft==0.18.1", QUANTIZER],
  // The release that SkyRL speaks. Chat templates need Jinja, which otherwise comes with PyTorch.
  tinker: ["tinker==0.25.0", TRANSFORMERS, "jinja2==3.1.6"],
};

const LACKING = `
import sys
from importlib.metadata import PackageNotFoundError, version
def has(name):
    try:
        return int(version(name).split(".")[0]) >= (5 if name == "transformers" else 0)
    except PackageNotFoundError:
        return False
print(" ".join(name for name in sys.argv[1:] if not has(name)))
`;

export interface PythonOptions {
  backend?: BackendName;
  /** Whether it must write or read INT8 models. */
  quantizes?: boolean;
  /** The default is GYMSMITH_PYTHON, then the one on PATH, then one of our own. */
  python?: string;
  signal?: AbortSignal;
  onNote?(note: string): void;
}

const run = (program: string, args: string[], signal?: AbortSignal) =>
  promisify(execFile)(program, args, { signal, maxBuffer: 2 ** 28 });

const works = (program: string, ...args: string[]): Promise<boolean> =>
  run(program, args).then(
    () => true,
    () => false,
  );

/** Why this Python cannot run the learner, if it cannot. */
async function flawOf(python: string, backend: BackendName, quantizes = false): Promise<string | undefined> {
  const names = TESTED[backend]
    .filter((requirement) => quantizes || requirement !== QUANTIZER)
    .map((requirement) => requirement.split("==")[0]);
  try {
    const lacking = (await run(python, ["-c", LACKING, ...names])).stdout.trim().replace("transformers", '"$&>=5"');
    return lacking ? `lacks packages; run: ${python} -m pip install ${lacking}` : undefined;
  } catch (error) {
    return codeOf(error) === "ENOENT" ? "was not found" : "is no working Python 3.10 or later";
  }
}

function ownFolder(backend: BackendName): string {
  return cachePath(`learner-${backend}-${shortHash(TESTED[backend], 8)}`);
}

const pythonIn = (folder: string): string => join(folder, "env", "bin", "python");
const readyMark = (folder: string): string => join(folder, "ready");

/** Undefined where one would have to be set up. */
export async function findPython({
  backend = "torch",
  python,
  quantizes,
}: PythonOptions = {}): Promise<string | undefined> {
  const named = python ?? process.env.GYMSMITH_PYTHON;
  if (named) {
    const flaw = await flawOf(named, backend, quantizes);
    if (flaw) throw new InputError(`the Python ${named} (from ${python ? "--python" : "GYMSMITH_PYTHON"}) ${flaw}`);
    return named;
  }
  for (const name of ["python3", "python"]) if (!(await flawOf(name, backend, quantizes))) return name;
  return existsSync(readyMark(ownFolder(backend))) ? pythonIn(ownFolder(backend)) : undefined;
}

/** The commands that make an environment in `folder`. */
async function installation(folder: string, backend: BackendName): Promise<string[][]> {
  const [prefix, python] = [join(folder, "env"), pythonIn(folder)];
  const pip = [python, "-m", "pip", "install", "--quiet", ...TESTED[backend]];
  // On Linux, pip's PyTorch brings several GB of CUDA, which is of no use without the card.
  if (backend === "torch" && process.platform === "linux" && !(await works("nvidia-smi"))) {
    for (const conda of ["micromamba", "mamba", "conda"]) {
      const create = [conda, "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
      if (await works(conda, "--version")) return [[...create, "python=3.12", "pip", `pytorch-cpu=${TORCH}`], pip];
    }
  }
  if (await works("uv", "--version"))
    return [
      ["uv", "venv", "--python", "3.12", prefix],
      ["uv", "pip", "install", "--python", python, ...TESTED[backend]],
    ];
  if (await works("python3", "-c", "import ensurepip, sys; sys.exit(sys.version_info < (3, 10))"))
    return [["python3", "-m", "venv", prefix], pip];
  throw new StopError(
    "Python 3.10 or later is needed and was not found; install it with its venv module, or uv or micromamba, " +
      "or set GYMSMITH_PYTHON to its path",
  );
}

async function whenFree(folder: string, signal?: AbortSignal): Promise<() => void> {
  for (;;) {
    try {
      return await lockFolder(folder);
    } catch (error) {
      if (!(error instanceof StopError)) throw error;
      await sleep(1000, undefined, { signal });
    }
  }
}

export async function ensurePython(options: PythonOptions = {}): Promise<string> {
  const found = await findPython(options);
  if (found) return found;
  const { backend = "torch", signal, onNote } = options;
  const folder = ownFolder(backend);
  const commands = await installation(folder, backend);
  onNote?.(`No Python here has the learner's packages, so one is being set up in ${folder}. This happens once.`);
  mkdirSync(folder, { recursive: true });
  const unlock = await whenFree(folder, signal);
  try {
    if (existsSync(readyMark(folder))) return pythonIn(folder);
    rmSync(join(folder, "env"), { recursive: true, force: true });
    for (const [program, ...args] of commands) await run(program, args, signal);
    writeFileSync(readyMark(folder), "");
    return pythonIn(folder);
  } catch (error) {
    const cause = messageOf(error).trim().split("\n").at(-1);
    throw new StopError(
      `Python could not be set up (${cause}). Name one of your own with --python or GYMSMITH_PYTHON.`,
    );
  } finally {
    unlock();
  }
}
