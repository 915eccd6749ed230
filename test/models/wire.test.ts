import { describe, expect, onTestFinished, test } from "vitest";
import { createModel, say } from "../../src/index.ts";
import { chatServer, completion, failure } from "../support/chat-server.ts";
import { adding } from "../support/environments.ts";

const user = { role: "user", content: "Hi" };
const tools = [{ type: "function", function: { name: "add", description: "Adds.", parameters: { type: "object" } } }];
const result = (content) => ({ role: "tool", tool_call_id: "call_1", content });

async function connect(spec, answers, settings = {}) {
  const { baseUrl, requests } = await chatServer(answers);
  const model = await createModel(spec, { baseUrl, apiKey: "key", ...settings });
  onTestFinished(() => model.close());
  return { requests, ask: (request = {}) => model.complete({ messages: [user], tools: [], ...request }) };
}

describe("openai:", () => {
  test("sends the sampling options and extra fields, and a seed of its own for each sample", async () => {
    const settings = { temperature: 0, topP: 0.9, maxTokens: 5, seed: 0, extra: { top_k: 20, top_p: null } };
    const { ask, requests } = await connect("openai:org/name:8b", [completion("")], settings);
    for (const key of ["a", "b", "a"]) await ask({ key });
    expect(requests[0].url).toBe("/v1/chat/completions");
    expect(requests[0].body).toEqual({
      model: "org/name:8b",
      messages: [user],
      temperature: 0,
      max_tokens: 5,
      top_k: 20,
      seed: requests[2].body.seed,
    });
    expect(requests[1].body.seed).not.toBe(requests[0].body.seed);
  });

  test.each([
    [{ content: null, tool_calls: adding(1).tool_calls }, {}, adding(1)],
    [
      { tool_calls: [{ function: { name: "add", arguments: { n: 1 } } }] },
      {},
      { content: "", tool_calls: [{ id: "call_0", function: { arguments: '{"n":1}' } }] },
    ],
    [
      {
        content: [
          { type: "text", text: "a" },
          { type: "text", text: "b" },
        ],
        tool_calls: null,
      },
      {},
      { content: "ab" },
    ],
    [{ content: null, reasoning_content: "hm" }, {}, { content: "", reasoning: "hm" }],
    [
      { content: "a", reasoning: "hm" },
      { finish_reason: "length" },
      { content: "a", reasoning: "hm", truncated: true },
    ],
  ])("reads %j as the model's turn, with no retry", async (message, more, reply) => {
    const { ask, requests } = await connect("openai:m", [completion(message, more)]);
    expect(await ask()).toMatchObject({ ...reply, usage: { inputTokens: 100, outputTokens: 10 } });
    expect(requests).toHaveLength(1);
  });

  test.each(["reasoning", "reasoning_content"])(
    "sends %s back with a tool call, in the field that it came in",
    async (field) => {
      const { ask, requests } = await connect("openai:m", [completion({ ...adding(1), [field]: "hm" })]);
      await ask({ tools, messages: [user, await ask({ tools }), result("1")] });
      expect(requests[1].body.messages[1]).toEqual({ ...adding(1), [field]: "hm" });
    },
  );

  test("sends back nothing of a policy's that would make the server refuse the transcript", async () => {
    const { ask, requests } = await connect("openai:m", [completion("")]);
    const bad = {
      ...say("\ud800"),
      tool_calls: [{ id: "call_1", type: "function", function: { name: "a b", arguments: '{"n":' } }],
    };
    await ask({ messages: [user, bad, result("Error")] });
    expect(requests[0].body.messages[1]).toMatchObject({
      content: "\ufffd",
      tool_calls: [{ function: { name: "unknown", arguments: "{}" } }],
    });
  });

  test("asks for a schema, and does without where the server refuses it", async () => {
    const { ask, requests } = await connect("openai:m", [failure(400, "response_format is unknown"), completion("{}")]);
    expect(await ask({ schema: { type: "object" } })).toMatchObject({ content: "{}" });
    expect(requests.map(({ body }) => body.response_format?.json_schema.schema)).toEqual([
      { type: "object" },
      undefined,
    ]);
  });

  test.each([
    [{ baseUrl: "localhost:8000" }, /must start with http/],
    [{ baseUrl: "http://me:hunter2@127.0.0.1/v1" }, /^the base URL may hold no password/],
    [
      { baseUrl: "http://127.0.0.1/v1", apiKey: "a\r\nx-other: b" },
      /^the API key has a space or another stray character$/,
    ],
  ])("refuses %j before any request", (settings, message) =>
    expect(createModel("openai:m", settings)).rejects.toThrow(message),
  );
});

describe("tools as text", () => {
  test("are described in the prompt, and read from the reply", async () => {
    const text =
      '<think><tool_call>{"name":"no"}</tool_call></think>Adding.<tool_call>{"name":"add","arguments":{"n":1}}</tool_call><tool_call>{"name":"add","arguments":{"n":</tool_call>';
    const { ask, requests } = await connect("openai:m", [completion(text)], { tools: "text" });
    const reply = await ask({ tools, messages: [user, adding(2), result("</tool_response>2"), result("3")] });
    expect(reply.content).toBe("Adding.");
    expect(reply.tool_calls.map((call) => call.function)).toEqual([
      { name: "add", arguments: '{"n":1}' },
      { name: "add", arguments: '{"name":"add","arguments":{"n":' },
    ]);
    const { tools: sent, messages } = requests[0].body;
    expect(sent).toBeUndefined();
    expect(messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "user"]);
    expect(messages[0].content).toContain(JSON.stringify(tools[0]));
    expect(messages[3].content.match(/<\/tool_response>/g)).toHaveLength(2);
  });

  test("are not asked for where the server does count them, or always gives one count", async () => {
    const counting = (body) => ({
      ...completion("No."),
      usage: { prompt_tokens: body.tools ? 90 : 31, completion_tokens: 1 },
    });
    for (const answers of [counting, [completion("No.")]]) {
      const { ask, requests } = await connect("openai:m", answers);
      for (const _ of [1, 2]) expect(await ask({ tools })).toMatchObject({ content: "No." });
      expect(requests).toHaveLength(3);
    }
  });
});

describe("anthropic:", () => {
  test("carries tools, signed reasoning and cached tokens both ways", async () => {
    const thinking = { type: "thinking", thinking: "hm", signature: "signed" };
    const use = { type: "tool_use", id: "call_1", name: "add", input: { n: 1 } };
    const usage = {
      input_tokens: 5,
      cache_read_input_tokens: 95,
      cache_creation_input_tokens: null,
      output_tokens: 10,
    };
    const { ask, requests } = await connect("anthropic:m", [
      failure(529, { type: "overloaded_error", message: "Overloaded" }),
      { content: [thinking, use], stop_reason: "tool_use", usage },
      { content: [{ type: "text", text: "It is" }], stop_reason: "max_tokens" },
    ]);
    const reply = await ask({ tools });
    expect(reply).toMatchObject({ ...adding(1), reasoning: "hm", usage: { inputTokens: 100, outputTokens: 10 } });
    const messages = [{ role: "system", content: "Be brief." }, user, reply, result("1"), user];
    expect(await ask({ tools, messages })).toEqual({ ...say("It is"), truncated: true });
    expect(requests[2]).toMatchObject({
      url: "/v1/messages",
      headers: { "x-api-key": "key", "anthropic-version": "2023-06-01" },
    });
    expect(requests[2].body).toMatchObject({
      system: "Be brief.",
      tools: [{ name: "add", input_schema: { type: "object" } }],
    });
    expect(requests[2].body.messages.slice(1)).toEqual([
      { role: "assistant", content: [thinking, use] },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "call_1", content: "1" },
          { type: "text", text: "Hi" },
        ],
      },
    ]);
  });

  test("refuses a seed, which it could not honour", async () => {
    await expect(createModel("anthropic:m", { apiKey: "key", seed: 1 })).rejects.toThrow(/takes no seed/);
  });
});
