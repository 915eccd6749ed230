import { expect, onTestFinished, test, vi } from "vitest";
import { onAbort } from "../../src/core/concurrency.ts";
import { createModel, say } from "../../src/index.ts";
import { withCache, withHedging } from "../../src/models/repeats.ts";
import { chatServer, completion } from "../support/chat-server.ts";
import { readLines, workspace } from "../support/tools.ts";

const asking = (data) => ({
  messages: [{ role: "user", content: "Grade it." }],
  tools: [],
  images: [`data:image/png;base64,${data}`],
});

test.each([
  ["openai", completion("ok"), { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } }],
  ["anthropic", { content: [] }, { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } }],
])("images follow the text on the %s wire", async (provider, reply, block) => {
  const { baseUrl, requests } = await chatServer([reply]);
  const model = await createModel(`${provider}:m`, { baseUrl });
  await model.complete(asking("AAAA"));
  await model.close();
  expect(requests[0].body.messages).toEqual([{ role: "user", content: [{ type: "text", text: "Grade it." }, block] }]);
});

test("requests through files differ by their images", async () => {
  const { path } = workspace();
  const model = await createModel(`files:${path("judge")}`);
  await Promise.allSettled(["AAAA", "BBBB", "AAAA"].map((data) => model.complete(asking(data))));
  await model.close();
  expect(readLines(path("judge/requests.jsonl"))).toHaveLength(2);
});

test("the cache pays once for equal requests, and keeps no failure", async () => {
  const usage = { inputTokens: 1, outputTokens: 1 };
  const complete = vi.fn(async () => ({ ...say("ok"), usage })).mockRejectedValueOnce(new Error("down"));
  const model = withCache({ name: "m", complete });
  await expect(model.complete(asking("AAAA"))).rejects.toThrow("down");
  const replies = await Promise.all(["AAAA", "AAAA", "BBBB"].map((data) => model.complete(asking(data))));
  expect(replies.map((reply) => reply.usage)).toEqual([usage, undefined, usage]);
  expect(complete).toHaveBeenCalledTimes(3);
});

test("an asker that gives up does not fail another who waits for the same reply", async () => {
  const dropped = new AbortController();
  const complete = vi
    .fn(async () => say("ok"))
    .mockImplementationOnce(({ signal }) => new Promise((_, fail) => onAbort(signal, () => fail(signal.reason))));
  const model = withCache({ name: "m", complete });
  const [first, second] = [dropped.signal, undefined].map((signal) => model.complete({ ...asking("AAAA"), signal }));
  dropped.abort(new Error("dropped"));
  await expect(first).rejects.toThrow("dropped");
  expect((await second).content).toBe("ok");
});

test("a slow request is sent again, the first reply wins, and the other is given up", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const complete = vi.fn(async () => say("second")).mockReturnValueOnce(new Promise(() => {}));
  const reply = withHedging({ name: "m", complete }).complete(asking("AAAA"));
  await vi.advanceTimersByTimeAsync(31_000);
  expect(complete).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(2000);
  expect((await reply).content).toBe("second");
  expect(complete.mock.calls[0][0].signal.aborted).toBe(true);
});
