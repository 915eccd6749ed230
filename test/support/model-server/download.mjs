import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { EnvHttpProxyAgent, fetch } from "undici";

const ATTEMPTS = 3;

/** Saves one file of a Hugging Face model at `path`. */
export async function downloadModelFile(model, file, path) {
  const endpoint = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const url = `${endpoint}/${model}/resolve/main/${file}`;
  for (let attempt = 1; ; attempt++) {
    try {
      return await download(url, path);
    } catch (error) {
      const refused = error.status < 500 && error.status !== 429;
      if (refused || attempt === ATTEMPTS) {
        throw new Error(`Could not download ${url}: ${error.cause?.message || error.message}`, { cause: error });
      }
      await sleep(1000 * attempt);
    }
  }
}

async function download(url, path) {
  const dispatcher = new EnvHttpProxyAgent(); // Node's own fetch ignores HTTPS_PROXY.
  try {
    const response = await fetch(url, { dispatcher });
    if (!response.ok) throw Object.assign(new Error(`HTTP ${response.status}`), { status: response.status });
    await pipeline(response.body, createWriteStream(path));
  } finally {
    await dispatcher.destroy();
  }
}
