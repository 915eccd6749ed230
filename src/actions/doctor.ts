import { availableParallelism, tmpdir } from "node:os";
import type { Check } from "../audit/certificate.ts";
import type { Verdict } from "../core/environment.ts";
import { InputError, messageOf } from "../core/errors.ts";
import type { Model } from "../core/model.ts";
import { listEnvironments } from "../envs/registry.ts";
import { findPython } from "../models/learner/python.ts";
import { createModel } from "../models/model.ts";
import type { ModelSettings } from "../models/settings.ts";
import { Spool } from "../rollout/spool.ts";
import { Browser } from "../sandbox/browser.ts";
import { findChromium, HOW_TO_GET_CHROMIUM } from "../sandbox/browser-path.ts";
import { chosenEngine, HOW_TO_GET_A_SANDBOX, LIMITS } from "../sandbox/confine.ts";
import { runScript } from "../sandbox/script.ts";
import { Shell } from "../sandbox/shell.ts";

const OLDEST_NODE = "20.19";

const MACHINE: Record<string, () => Verdict | Promise<Verdict>> = {
  node() {
    const passed = process.versions.node.localeCompare(OLDEST_NODE, "en", { numeric: true }) >= 0;
    return {
      passed,
      detail: `${process.version} on ${availableParallelism()} cores${passed ? "" : `; install ${OLDEST_NODE} or later`}`,
    };
  },
  environments: async () => ({ passed: true, detail: `${(await listEnvironments()).length} load` }),
  "temporary folder"() {
    const spool = new Spool();
    spool.push("a line");
    spool.close();
    return { passed: true, detail: `${tmpdir()} can be written to; TMPDIR moves it` };
  },
  async "script sandbox"() {
    const { output, error } = await runScript("6 * 7");
    return output.trim() === "42"
      ? { passed: true, detail: "runs" }
      : { passed: false, detail: `${error}; run "npm ci" again` };
  },
  async chromium() {
    const path = findChromium();
    if (!path) return { passed: null, detail: `only courseware needs it; ${HOW_TO_GET_CHROMIUM}` };
    const browser = await Browser.launch();
    browser.close();
    return { passed: true, detail: `${browser.launched.version} at ${path}` };
  },
  async "shell sandbox"() {
    const { name, program } = chosenEngine();
    if (!program) return { passed: null, detail: `only skill tasks need it; ${HOW_TO_GET_A_SANDBOX}` };
    const shell = await Shell.start({ folders: [], limits: LIMITS, env: {} });
    const { status } = await shell.run("python3 -V && git --version", "/tmp").finally(() => shell.close());
    if (status === 0) return { passed: true, detail: `${name} runs, with python3 and git` };
    return { passed: null, detail: `${name} runs; the built-in tasks also need python3 and git under /usr` };
  },
  async python() {
    const python = await findPython();
    if (python) return { passed: true, detail: `${python} has the learner's packages` };
    return { passed: null, detail: "only training needs it, and sets one up; GYMSMITH_PYTHON names your own" };
  },
  keys() {
    const set = ["OPENAI_API_KEY", "OPENAI_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"].filter(
      (name) => process.env[name],
    );
    if (set.length > 0) return { passed: true, detail: `set: ${set.join(", ")}` };
    return { passed: null, detail: "none is needed, except OPENAI_API_KEY or ANTHROPIC_API_KEY for a hosted model" };
  },
};

function modelChecks(model: Model): typeof MACHINE {
  const ask = (content: string) => [{ role: "user" as const, content }];
  return {
    async model() {
      const { usage } = await model.complete({ messages: ask("Say OK."), tools: [] });
      return { passed: true, detail: `${model.name} replies${usage ? "" : ", but counts no tokens"}` };
    },
    async tools() {
      const tool = {
        name: "read_clock",
        description: "Tells the time.",
        parameters: { type: "object", properties: {} },
      };
      const reply = await model.complete({
        messages: ask("Use the tool to read the clock."),
        tools: [{ type: "function", function: tool }],
      });
      return reply.tool_calls
        ? { passed: true, detail: "the model calls a tool" }
        : { passed: null, detail: "the model called no tool when asked to" };
    },
  };
}

async function checkRedis(url: string | undefined): Promise<Verdict> {
  if (url === undefined)
    return { passed: null, detail: "only run --redis needs it: Redis 6.2 or later, or Valkey; --redis URL checks one" };
  return (await import("../rollout/queue/health.ts")).checkQueue(url);
}

/** Checks this machine, and a live model and a Redis if they are named. */
export async function doctor(
  options: { model?: string; settings?: ModelSettings; redis?: string } = {},
): Promise<Check[]> {
  if (options.model?.startsWith("files:"))
    throw new InputError("doctor checks a live model: openai:MODEL or anthropic:MODEL");
  const model =
    options.model === undefined
      ? undefined
      : await createModel(options.model, { retries: 0, maxTokens: 200, ...options.settings });
  const redis = () => checkRedis(options.redis);
  const checks: Check[] = [];
  for (const [name, check] of Object.entries({ ...MACHINE, redis, ...(model && modelChecks(model)) })) {
    try {
      checks.push({ name, ...(await check()) });
    } catch (error) {
      checks.push({ name, passed: false, detail: messageOf(error) });
    }
  }
  await model?.close?.();
  return checks;
}
