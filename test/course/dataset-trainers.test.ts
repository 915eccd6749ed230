import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { courseDataset, generate, run, train } from "../../src/index.ts";
import { ensurePython } from "../../src/models/learner/python.ts";
import "../courseware/support.ts";
import { mainPython } from "../python/environments.mjs";
import { runToEnd } from "../support/programs.mjs";
import { collect, readLines } from "../support/tools.ts";

const home = mkdtempSync(join(tmpdir(), "gymsmith-dataset-"));
afterAll(() => rmSync(home, { recursive: true }));
beforeAll(() => Promise.all([ensurePython(), mainPython()]));

const TRL = `
from datasets import load_dataset
from trl import SFTConfig, SFTTrainer
rows = load_dataset("json", data_files="data/sft.jsonl", split="train")
settings = dict(max_steps=1, per_device_train_batch_size=1, max_length=256, use_cpu=True, bf16=False, report_to="none")
trainer = SFTTrainer("sft/checkpoints/sft", args=SFTConfig("trl", save_strategy="no", **settings), train_dataset=rows)
print("taught", len(trainer.train_dataset), trainer.train().training_loss > 0)
`;

test("the slides and pages that a run's failures lead to are learnt by train and by TRL", {
  timeout: 600_000,
}, async () => {
  const tasks = await collect(generate({ env: "courseware", count: 2, set: { kind: "diagram" } }));
  await run({ tasks, policy: "idle", out: join(home, "run") });
  const options = { from: [join(home, "run")], teacher: "reference", variants: 1, hardShare: 1 };
  const { sft } = await courseDataset({ ...options, out: join(home, "data") });
  expect(readLines(sft).map(({ env }) => env)).toEqual([...Array(3).fill("courseware/slide"), "courseware/page"]);

  const set = {
    ...{
      model: "tiny",
      tiny: { layers: 1, width: 32 },
      device: "cpu",
      threads: 1,
      context: 16_384,
      "heldOut.count": 0,
    },
    ...{ "stages.sft.data": sft, "stages.sft.players": null, "stages.sft.batch": 1 },
  };
  expect(await train({ recipe: "cogevol-sft", set, out: join(home, "sft") })).toMatchObject({ step: 4 });

  const env = { ...process.env, HF_HOME: join(home, "hub"), HF_HUB_OFFLINE: "1", OMP_NUM_THREADS: "1" };
  const { stdout } = await runToEnd(await mainPython(), ["-c", TRL], { cwd: home, env });
  expect(stdout).toContain("taught 4 True");
});
