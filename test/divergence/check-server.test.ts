import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkServer } from "../../src/actions/check-server.ts";
import { compare } from "../../src/divergence/compare.ts";
import { decodingOf } from "../../src/divergence/decoding.ts";
import { chatServer, completion, failure } from "../support/chat-server.ts";
import { workspace } from "../support/tools.ts";
import { recurrentEngine } from "./recurrent.mjs";

const SMALL = { model: "m", seed: 1, count: 4, words: 100, maxTokens: 24, retries: 0 };
const serve = (options) => chatServer(recurrentEngine(options));

/** The checks by name, of one engine and perhaps against another. */
async function run(subject, reference, options) {
  const [{ baseUrl }, other] = [await serve(subject), reference && (await serve(reference))];
  const { passed, checks } = await checkServer({ ...SMALL, baseUrl, against: other?.baseUrl, ...options });
  const verdicts = checks.map(({ verdict }) => verdict).join(", ");
  return { passed, verdicts, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

describe("hot against cold", () => {
  test.for(["cache_prompt", "cache_salt"])("the fault is found where it is, by way of %s", async (switchedBy) => {
    const sound = await run({ switchedBy, slots: 8 });
    expect(sound).toMatchObject({ passed: true, verdicts: "passed, passed, passed" });
    expect(sound["same prompt"].shift).toBeGreaterThan(0);
    expect(sound["same prompt"].detail).toMatch(/4 of 4 hot runs reused up to 1\d\d tokens, and the cold ones 0/);

    const faulty = await run({ switchedBy, slots: 8, fault: "cache" });
    expect(faulty.passed).toBe(false);
    for (const name of ["same prompt", "shorter prefix"]) {
      expect(faulty[name]).toMatchObject({ passed: false, difference: { unit: "token", cause: "corruption" } });
      expect(faulty[name].detail).toContain("two cold runs agree");
    }
    // A next turn needs no rollback. Without a salt, though, the first turn has reused the template's opening.
    expect(faulty["next turn"].passed).toBe(switchedBy === "cache_salt");
  });

  test("with no way to turn the cache off, a prompt is cold because it is new", async () => {
    expect((await run({ switchedBy: null })).verdicts).toBe("passed, passed, not run");
    expect((await run({ switchedBy: null, fault: "cache" })).verdicts).toBe("failed, failed, not run");
    const keeping = await run({ switchedBy: null, slots: 8 });
    expect(keeping.verdicts).toBe("passed, not run, not run");
    expect(keeping["shorter prefix"].detail).toContain("kept the whole prompt");
  });

  test("nothing passes without evidence of a hot run and of a cold one", async () => {
    for (const [engine, said] of [
      [{ counts: false }, "does not count cached tokens"],
      [{ slots: 0 }, "no hot run used the cache"],
    ]) {
      const result = await run(engine);
      expect(result).toMatchObject({ passed: null, verdicts: "not run, not run, not run" });
      expect(result["same prompt"].detail).toContain(said);
    }
    const { baseUrl } = await serve({ switchedBy: null, slots: 99 });
    await checkServer({ ...SMALL, baseUrl });
    const again = await checkServer({ ...SMALL, baseUrl });
    expect([again.passed, again.checks[0].detail]).toEqual([null, expect.stringContaining("no run was cold")]);
    expect((await checkServer({ ...SMALL, baseUrl, seed: undefined })).checks[0].detail).toContain("hot runs reused");

    const mute = await chatServer((body) => {
      const usage = { prompt_tokens_details: { cached_tokens: body.cache_prompt === false ? 0 : 50 } };
      return { ...completion(""), usage };
    });
    expect((await checkServer({ ...SMALL, ...mute })).checks[0].detail).toBe("every reply was empty");
  });

  test("a failure needs no such evidence", async () => {
    expect((await run({ counts: false, fault: "cache" })).passed).toBe(false);
  });

  test("without log-probabilities, equal texts pass and unequal ones are undecided", async () => {
    const equal = await run({ logprobs: "none" }, undefined, { maxTokens: 2 });
    expect(equal["same prompt"]).toMatchObject({ passed: true, detail: expect.stringContaining("only the text") });
    const unequal = await run({ logprobs: "none", fault: "cache" });
    expect(unequal.passed).toBe(null);
    expect(unequal["same prompt"]).toMatchObject({
      verdict: "undecided",
      difference: { unit: "word", gap: null, cause: "unknown" },
    });
  });

  test("a server that samples is judged by its log-probabilities alone", async () => {
    expect((await run({ samples: true }))["same prompt"]).toMatchObject({
      passed: true,
      difference: { cause: "sampling" },
    });
    expect((await run({ samples: true, fault: "cache" })).passed).toBe(false);
  });

  test("replicas that disagree are not blamed on the cache", async () => {
    const replicas = [recurrentEngine(), recurrentEngine({ seed: 1 })];
    let coldRuns = 0;
    const server = await chatServer((body) => replicas[body.cache_prompt === false ? ++coldRuns % 2 : 0](body));
    const { checks } = await checkServer({ ...SMALL, ...server, count: 1 });
    expect(checks[0]).toMatchObject({ passed: false, detail: expect.stringContaining("the cause is not the cache") });
  });
});

describe("against another server", () => {
  test.for(["all", "first"])("drafts are judged with %s of the log-probabilities", async (logprobs) => {
    const sound = await run({ speculates: true, logprobs }, {}, { maxTokens: 48 });
    expect(sound.verdicts).toBe("passed, passed, passed, passed, passed");
    expect(sound["same model"].difference).toMatchObject({ cause: "near-tie" });

    const faulty = await run({ speculates: true, logprobs, fault: "drafts" }, {});
    expect([faulty["same model"].verdict, faulty["rejected drafts"].verdict]).toEqual(["failed", "failed"]);
    expect(faulty["same model"].difference.position).toBeGreaterThan(2);
  });

  test("an engine that accepts wrong drafts fails, though its log-probabilities are right", async () => {
    expect((await run({ samples: true }, {}))["same model"]).toMatchObject({ passed: false, shift: 0 });
  });

  test("what the servers do not show is not passed", async () => {
    expect((await run({}, {})).verdicts).toMatch(/passed, not run$/);
    const blind = await run({ speculates: true, logprobs: "first", fault: "drafts" }, { logprobs: "first" });
    expect(blind["same model"].verdict).toBe("undecided");
    expect((await run({ opening: "system Be brief, and kind." }, {}))["same model"].detail).toContain("chat template");
  });

  test("a quantised model is judged by its mean divergence", async () => {
    const judged = async (engine, options) =>
      (await run(engine, {}, { quantized: true, count: 2, words: 40, ...options }))["quantised model"];
    const [fine, coarse] = [await judged({ bits: 6 }), await judged({ bits: 2 })];
    expect([fine.verdict, fine.difference.cause, coarse.verdict]).toEqual(["passed", "quantisation", "failed"]);
    expect((await judged({ bits: 6 }, { maxKl: fine.kl.mean })).verdict).toBe("undecided");
    expect((await judged({ bits: 6, logprobs: "none" })).detail).toContain("needs log-probabilities");
    expect((await run({ bits: 2 }, {}))["same model"].detail).toContain("add --quantized");
  });
});

test("cut lists never overstate a shift or a divergence, and whole ones give them exactly", () => {
  const logits = fc.array(fc.double({ min: -6, max: 6, noNaN: true }), { minLength: 8, maxLength: 8 });
  const normalised = (values) => values.map((value) => value - Math.log(values.reduce((s, v) => s + Math.exp(v), 0)));
  const listing = (logprobs, length) => {
    const top = new Map([...logprobs.entries()].sort((a, b) => b[1] - a[1]).slice(0, length));
    return { positions: [{ token: [...top.keys()][0], top }] };
  };
  const property = fc.property(logits, logits, fc.integer({ min: 2, max: 7 }), (first, second, length) => {
    const [p, q] = [first, second].map(normalised);
    const measure = (length) => compare({ reference: listing(p, length), subject: listing(q, length) }).measured[0];
    const [cut, whole] = [measure(length), measure(8)];
    expect(whole.kl).toBeCloseTo(p.reduce((total, each, at) => total + Math.exp(each) * (each - q[at]), 0));
    expect(cut.kl).toBeLessThanOrEqual(whole.kl + 1e-9);
    expect(cut.shift).toBeLessThanOrEqual(whole.shift + 1e-9);
  });
  fc.assert(property, { seed: 1 });
});

test("ends and parts of characters are compared by what they are, not by their spelling", () => {
  const read = (...content) => decodingOf({ choices: [{ logprobs: { content } }] }, { content: "x" });
  const differenceOf = (reference, subject) => compare({ reference, subject }).difference;
  const hi = { token: "Hi" };
  for (const token of ["", "<|im_end|>", "</s>"]) expect(differenceOf(read(hi), read(hi, { token }))).toBe(null);
  expect(differenceOf(read(hi), read(hi, { token: "!" }))).toMatchObject({ position: 2, after: "Hi", got: "!" });
  expect(differenceOf(read({ token: "", bytes: [228] }), read({ token: "", bytes: [229] }))?.got).toBe("<bytes e5>");
});

test("a server that refuses fields is asked for less, and its other refusals are passed on", async () => {
  const engine = recurrentEngine({ switchedBy: null });
  const strict = await chatServer((body) =>
    body.cache_salt || body.top_logprobs > 5 ? failure(400, "no") : engine(body),
  );
  const { checks } = await checkServer({ ...SMALL, ...strict, extra: { reasoning_effort: "none" } });
  expect(checks[0]).toMatchObject({ passed: true, shift: expect.any(Number) });
  expect(strict.requests.filter(({ body }) => body.cache_salt)).toHaveLength(2);
  expect(strict.requests.at(-1).body).toMatchObject({ temperature: 0, top_logprobs: 5, reasoning_effort: "none" });

  for (const [reply, said] of [
    [failure(400, "temperature must be 1"), "temperature must be 1"],
    [failure(400, "exceeds the context size"), "lower --words"],
  ])
    await expect(checkServer({ ...SMALL, ...(await chatServer([reply])) })).rejects.toThrow(said);
});

test("the command: its exit status, its text, its names of models, and where the key goes", async () => {
  const { cli } = workspace();
  const [sound, faulty] = [await serve(), await serve({ speculates: true, fault: "drafts" })];
  const flags = "check-server --seed 1 --count 3 --words 100 --base-url";

  const passing = await cli(`${flags} ${sound.baseUrl} --model qwen3:8b --json`);
  expect([passing.status, JSON.parse(passing.stdout).passed]).toEqual([0, true]);
  expect(sound.requests.splice(0)[0].body.model).toBe("qwen3:8b");

  const env = { OPENAI_API_KEY: "first-key" };
  const failing = await cli(
    `${flags} ${faulty.baseUrl} --model openai:a --against ${sound.baseUrl} --against-model b`,
    { env },
  );
  expect(failing.status).toBe(1);
  expect(failing.stdout).toMatch(/FAILED +same model.*\n +first differing token: no\. \d+, after ".*corruption/);
  const sent = ({ requests: [{ body, headers }] }) => [body.model, headers.authorization];
  expect([sent(faulty), sent(sound)]).toEqual([
    ["a", "Bearer first-key"],
    ["b", undefined],
  ]);

  for (const [options, said] of [
    [{ model: "anthropic:x" }, "no model of an OpenAI-compatible server"],
    [{ quantized: true }, "needs the original"],
    [{ against: sound.baseUrl }, "give another of either"],
    [{ count: 0 }, "--count"],
  ])
    await expect(checkServer({ ...SMALL, ...sound, ...options })).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining(said),
    });
});

test("an --against that is no URL is named as the flag at fault", async () => {
  const { baseUrl } = await serve({});
  await expect(checkServer({ ...SMALL, baseUrl, against: "original" })).rejects.toThrow("--against takes a URL");
});
