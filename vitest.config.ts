import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { cachePath } from "./test/support/model-server/cache.mjs";

/** Vitest goes by the size of a file until it has timed it, and a long one that starts late leaves cores idle. */
const LONGEST = [
  ...["train/skyrl", "train/training", "python/", "package", "divergence/", "docs/", "own/new", "cli/", "history/"],
  ...["queue/", "skill/", "course", "viewer/", "synth/", "own/", "models/real", "audit/", "mechanism/families"],
];

function rankOf({ moduleId }) {
  const rank = LONGEST.findIndex((start) => moduleId.includes(`/test/${start}`));
  return rank < 0 ? LONGEST.length : rank;
}

class LongestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/system.mjs",
    testTimeout: 300_000,
    hookTimeout: 900_000,
    // One more than there are cores, since tests also wait.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
    env: {
      // Compiling Transformers at every start would double the time that a Python takes.
      PYTHONDONTWRITEBYTECODE: "",
      PYTHONPYCACHEPREFIX: cachePath("bytecode"),
      PYTHONPATH: fileURLToPath(new URL("test/support/python-start", import.meta.url)),
      // Idle threads would spin, and starve the other tests.
      OMP_WAIT_POLICY: "passive",
      OPENBLAS_NUM_THREADS: "1",
    },
  },
});
