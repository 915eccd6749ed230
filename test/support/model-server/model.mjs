import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { cachedFolder } from "./cache.mjs";
import { convertToGguf, SOURCE_FILES } from "./convert.mjs";
import { downloadModelFile } from "./download.mjs";

// Raise this when the conversion changes, so that older files are not reused.
const CONVERSION = 1;
const GGUF_FILE = "model-q8_0.gguf";

/** The path of a GGUF file for a SmolLM2 model, downloaded and converted the first time. */
export async function prepareModel(model) {
  const cached = await cachedFolder(`models/${model.replaceAll("/", "--")}-v${CONVERSION}`, async (folder) => {
    const source = join(folder, "source");
    await mkdir(source, { recursive: true });
    for (const file of SOURCE_FILES) await downloadModelFile(model, file, join(source, file));
    await convertToGguf(source, join(folder, GGUF_FILE));
    await rm(source, { recursive: true });
  });
  return join(cached, GGUF_FILE);
}
