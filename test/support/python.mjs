import { createHash } from "node:crypto";
import { join } from "node:path";
import { cachedFolder } from "./model-server/cache.mjs";
import { findProgram, installFromConda, runToEnd } from "./programs.mjs";

const CONDA_PYTHON = "python=3.12";
export const TORCH = "torch==2.13.0";

/**
 * The path of the python of a virtual environment that has these pinned pip `requirements`, made the first time.
 * The requirement `TORCH` is met by conda-forge's CPU build, since PyPI's brings several GB of CUDA.
 *
 * @param {string} name
 * @param {string[]} requirements
 * @returns {Promise<string>}
 */
export async function ensurePython(name, requirements) {
  const torch = requirements.map((line) => line.match(/^torch==(.+)$/)?.[1]).find(Boolean);
  const base = await basePython(torch);
  const digest = createHash("sha256").update(requirements.toSorted().join("\n")).digest("hex").slice(0, 12);
  const cached = await cachedFolder(`python/${name}-${digest}`, async (folder) => {
    await runToEnd(base, ["-m", "venv", ...(torch ? ["--system-site-packages"] : []), folder]);
    await runToEnd(pythonOf(folder), ["-m", "pip", "install", "--quiet", "--no-compile", ...requirements]);
  });
  return pythonOf(cached);
}

async function basePython(torch) {
  if (torch) return condaPython(`pytorch-cpu-${torch}`, [`pytorch-cpu=${torch}`], "These tests need PyTorch.");
  const own = findProgram("python3");
  if (own && (await canMakeEnvironments(own))) return own;
  return condaPython("plain", [], "These tests need Python 3.11 or later, with its venv module.");
}

async function condaPython(name, packages, need) {
  const install = (prefix) => installFromConda(prefix, [CONDA_PYTHON, "pip", ...packages], need);
  return pythonOf(await cachedFolder(`python/conda-${name}`, install));
}

function canMakeEnvironments(python) {
  return runToEnd(python, ["-c", "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))"]).then(
    () => true,
    () => false,
  );
}

function pythonOf(folder) {
  return join(folder, "bin", "python");
}
