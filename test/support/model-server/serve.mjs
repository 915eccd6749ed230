// Serves a small model until Ctrl-C: node test/support/model-server/serve.mjs [MODEL] [CONTEXT]
import { startModelServer } from "./index.mjs";

const [model, context] = process.argv.slice(2);

try {
  if (context !== undefined && !/^[1-9]\d*$/.test(context)) {
    throw new Error(`CONTEXT must be a number of tokens, not "${context}".`);
  }
  const { url } = await startModelServer({ model, contextSize: context && Number(context) });
  console.log(url);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
