import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cachedFolder } from "../support/model-server/cache.mjs";
import { prepareModel } from "../support/model-server/model.mjs";
import { findLlamaServer } from "../support/model-server/program.mjs";
import { runToEnd } from "../support/programs.mjs";

export const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

/** The path of the tests' model in a coarser `format` of llama.cpp's, such as Q4_0. */
export async function requantised(format) {
  const folder = await cachedFolder(`models/${MODEL.replace("/", "--")}-${format}`, async (draft) => {
    await mkdir(draft, { recursive: true });
    const program = join(dirname(await findLlamaServer()), "llama-quantize");
    await runToEnd(program, ["--allow-requantize", await prepareModel(MODEL), join(draft, "model.gguf"), format]);
  });
  return join(folder, "model.gguf");
}

/** A 4-bit copy drafts, however unsure it is, so that many drafts are rejected. */
export const draftArgs = async () => [
  ...["--spec-type", "draft-simple", "--model-draft", await requantised("Q4_0")],
  ...["--spec-draft-n-max", "3", "--spec-draft-p-min", "0", "--spec-draft-threads", "1"],
];
