// A small gated recurrent model with seeded weights, behind a chat completions API, with faults to plant in its engine.
import { once } from "node:events";
import { createServer } from "node:http";

const [WIDTH, VOCABULARY, DRAFTED] = [16, 64, 3];
/** It spreads the logits about as far as a language model's. */
const SHARPNESS = 2.5;

function randomOf(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Rounds to the 8 significant bits of bfloat16. */
function toBfloat16(values) {
  const bits = new Uint32Array(values.buffer).map((each) => (each + 0x8000) & 0xffff0000);
  return new Float32Array(bits.buffer);
}

/** S = g * S + beta * k v^T, read with a query. With `bits`, the weights are rounded to so many. */
function recurrentModel(seed, bits) {
  const random = randomOf(seed);
  const rounded = (value) => (bits ? Math.round(value * 2 ** (bits - 1)) / 2 ** (bits - 1) : value);
  const table = () =>
    Array.from({ length: VOCABULARY }, () =>
      Float32Array.from({ length: WIDTH }, () => Math.sqrt(3) * rounded(2 * random() - 1)),
    );
  const [keys, values, queries, outputs] = [table(), table(), table(), table()];
  // Each row of the state forgets at its own pace, from a few tokens to a few hundred.
  const gates = keys.map(() =>
    Float32Array.from({ length: WIDTH }, (_, row) => 1 - (0.5 + random()) / 1.4 ** (row + 3)),
  );
  const betas = keys.map(() => 0.5 + random() / 2);
  return {
    step(state, token) {
      const next = new Float32Array(WIDTH * WIDTH);
      for (let row = 0, at = 0; row < WIDTH; row++) {
        const gate = gates[token][row];
        const written = betas[token] * keys[token][row] * Math.sqrt(1 - gate);
        for (let column = 0; column < WIDTH; column++, at++)
          next[at] = gate * state[at] + written * values[token][column];
      }
      return next;
    },
    logprobs(state, token) {
      const read = new Float32Array(WIDTH);
      for (let at = 0; at < state.length; at++) read[at % WIDTH] += queries[token][Math.floor(at / WIDTH)] * state[at];
      const scale = SHARPNESS / Math.hypot(...read);
      const logits = outputs.map((row) => scale * row.reduce((total, weight, at) => total + weight * read[at], 0));
      const normaliser = Math.log(logits.reduce((total, logit) => total + Math.exp(logit), 0));
      return logits.map((logit) => logit - normaliser);
    },
  };
}

const spell = (token) => ` w${token}`;
function tokenOf(word) {
  if (/^w\d+$/.test(word)) return Number(word.slice(1)) % VOCABULARY;
  return [...word].reduce((hash, letter) => (31 * hash + letter.codePointAt(0)) % 65521, 0) % VOCABULARY;
}
const likeliest = (logprobs) => logprobs.indexOf(Math.max(...logprobs));

function sharedLength(first, second) {
  const at = first.findIndex((word, index) => word !== second[index]);
  return at < 0 ? first.length : at;
}

/**
 * The engine keeps its states in bfloat16 wherever it stores them, so a sound one has near-ties too.
 *
 * @param {object} [options]
 * @param {"cache" | "drafts"} [options.fault] Where the position is moved back while the state keeps the extra tokens.
 * @param {number} [options.slots] Sequences in the prefix cache.
 * @param {"cache_prompt" | "cache_salt" | null} [options.switchedBy] The field of a request that keeps the cache out.
 * @param {"all" | "first" | "none"} [options.logprobs] With "first", the rest are placeholders, as llama.cpp's are.
 * @param {boolean} [options.counts] Whether a reply counts cached and drafted tokens.
 * @param {boolean} [options.samples] Whether it ignores a temperature of 0.
 * @param {string} [options.opening] What the chat template begins with.
 */
export function recurrentEngine({
  seed = 0,
  bits,
  fault,
  speculates = false,
  slots = 1,
  switchedBy = "cache_prompt",
  logprobs = "all",
  counts = true,
  samples = false,
  opening = "system Be helpful.",
} = {}) {
  const [model, drafter, random] = [recurrentModel(seed, bits), recurrentModel(seed, 3), randomOf(seed + 1)];
  const cache = [];
  const choose = (scores) => likeliest(samples ? scores.map((score) => score - Math.log(-Math.log(random()))) : scores);

  /** `states[n]` has read the first n words. */
  function restore(words, body) {
    const salt = switchedBy === "cache_salt" ? body.cache_salt : undefined;
    const isOff = switchedBy === "cache_prompt" && body.cache_prompt === false;
    let found = { salt, states: [new Float32Array(WIDTH * WIDTH)] };
    for (const entry of isOff ? [] : cache) {
      const shared = entry.salt === salt ? Math.min(words.length - 1, sharedLength(words, entry.words)) : 0;
      if (shared < found.states.length) continue;
      const state = fault === "cache" ? entry.states.at(-1) : entry.states[shared];
      found = { salt, states: [...entry.states.slice(0, shared), toBfloat16(state)] };
    }
    return found;
  }

  function draft(state, last) {
    const tokens = [];
    for (let token = last; tokens.length < DRAFTED; tokens.push(token)) {
      state = drafter.step(state, token);
      token = likeliest(drafter.logprobs(state, token));
    }
    return tokens;
  }

  return (body) => {
    const turns = body.messages.map(({ role, content }) => `${role} ${content}`);
    const words = [opening, ...turns, "assistant"].join(" ").split(/\s+/);
    const { salt, states } = restore(words, body);
    const cached = states.length - 1;
    for (const word of words.slice(cached, -1)) states.push(model.step(states.at(-1), tokenOf(word)));

    const output = [];
    const drafts = { draft_n: 0, draft_n_accepted: 0 };
    while (output.length < body.max_tokens) {
      const last = output.at(-1)?.token ?? tokenOf(words.at(-1));
      const room = output.length > 0 && speculates ? body.max_tokens - output.length - 1 : 0;
      const guesses = room > 0 ? draft(states.at(-1), last).slice(0, room) : [];
      const inputs = [last, ...guesses];
      const ahead = [];
      for (const token of inputs) ahead.push(model.step(ahead.at(-1) ?? states.at(-1), token));
      drafts.draft_n += guesses.length;
      for (const [at, state] of ahead.entries()) {
        const scores = model.logprobs(state, inputs[at]);
        output.push({ token: choose(scores), scores });
        states.push(state);
        if (output.at(-1).token !== guesses[at]) break;
        drafts.draft_n_accepted++;
      }
      if (room > 0) states.splice(-1, 1, toBfloat16(fault === "drafts" ? ahead.at(-1) : states.at(-1)));
    }
    const said = output.map(({ token }) => spell(token));
    cache.unshift({ salt, states, words: [...words, ...said.slice(0, -1).map((word) => word.trim())] });
    cache.splice(slots);

    const entries = output.map(({ token, scores }, at) => {
      if (logprobs === "first" && at > 0) return { token: spell(token), logprob: 0, top_logprobs: [] };
      const all = scores.map((logprob, rival) => ({ token: spell(rival), logprob }));
      return { ...all[token], top_logprobs: all.sort((a, b) => b.logprob - a.logprob).slice(0, body.top_logprobs) };
    });
    const choice = {
      message: { role: "assistant", content: said.join("") },
      finish_reason: "length",
      logprobs: body.logprobs && logprobs !== "none" ? { content: entries } : null,
    };
    const details = counts ? { cached_tokens: cached } : null;
    return {
      choices: [choice],
      usage: { prompt_tokens: words.length, completion_tokens: said.length, prompt_tokens_details: details },
      timings: counts && speculates ? drafts : undefined,
    };
  };
}

/** For a benchmark. Tests hand an engine to `chatServer`, which also records the requests. */
export async function serveEngine(engine) {
  const server = createServer(async (request, response) => {
    response.end(JSON.stringify(engine(JSON.parse(Buffer.concat(await request.toArray()).toString()))));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}
