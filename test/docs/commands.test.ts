import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { chatServer, completion } from "../support/chat-server.ts";
import { cleanEnv, collect, fromRoot, workspace } from "../support/tools.ts";
import { argumentsOf, blocksOf, PAGES, textOf } from "./manual.ts";

const SERVER_IN_THE_MANUAL = "http://localhost:8000/v1";
const SLIDE = readFileSync(fromRoot("starters/slides/why-seasons-happen.json"), "utf8");
const PAGE = `<!doctype html><html><head><meta name="viewport" content="width=device-width"></head><body>
<h2>How a pendulum swings</h2><p id="note">Guess what a longer string does, then press the button.</p>
<button onclick="note.textContent = 'A longer pendulum swings more slowly.'">Next</button></body></html>`;

function replyTo({ messages }) {
  const request = JSON.stringify(messages);
  if (request.includes("Why seasons happen")) return completion(SLIDE);
  return completion(request.includes("How a pendulum swings") ? PAGE : "Answer: 1");
}

const isServer = (args) => ["serve", "view"].includes(args[0]) || (args[1] === "edit" && !args.includes("--select"));

const urlPrintedBy = (child) =>
  new Promise((resolve) =>
    child.stdout.on("data", (chunk) => {
      const [url] = /http:\/\/127\.0\.0\.1:\d+[\w/-]*/.exec(chunk) ?? [];
      if (url) resolve(url);
    }),
  );

/** A reader of the manual in an empty folder, with a model at hand. */
async function reader() {
  const { cli, start, path, write } = workspace();
  const { baseUrl } = await chatServer(replyTo);
  const env = {};

  /** A server must answer at the address that it prints, and is then stopped. */
  async function visit(args) {
    const { child, ended } = start([...args, "--port", "0"], { env });
    const url = await Promise.race([urlPrintedBy(child), ended.then(({ stderr }) => expect.fail(stderr))]);
    const response = await fetch(new URL(args[0] === "serve" ? "/health" : "", url));
    expect(response.status, await response.text()).toBe(200);
    child.kill("SIGINT");
    return ended;
  }

  /** The lines of npm, pip and Python are left to test/package.test.ts and test/python. */
  function execute(line) {
    const args = argumentsOf(line);
    // Threads change no byte of the tasks, and cost more to start than so few take.
    if (args?.[0] === "generate") args.push("--jobs", "1");
    if (args) return isServer(args) ? visit(args) : cli(args, { env });
    if (line.startsWith("node "))
      return spawnSync(line, { shell: true, cwd: path(""), env: cleanEnv, encoding: "utf8" });
    const [, name, value] = /^export (\w+)=(\S+)/.exec(line) ?? [];
    if (name) env[name] = value;
  }

  /** Yields what each line that is run prints. */
  async function* type(lines) {
    for (const line of lines) {
      const result = await execute(line.replaceAll(SERVER_IN_THE_MANUAL, baseUrl));
      if (!result) continue;
      expect(result.status, `${line}\n${result.stdout}${result.stderr}`).toBe(line.endsWith("# exits 1") ? 1 : 0);
      yield result.stdout;
    }
  }
  return { write, type: (lines) => collect(type(lines)) };
}

test.each(["README.md", ...PAGES.filter((page) => page.startsWith("docs/guides/"))])(
  "the commands of %s run in order, and print what it shows",
  async (page) => {
    const { type, write } = await reader();
    const printed = [];
    for (const { language, text, lines, file } of blocksOf(page)) {
      if (file) write(file, text);
      else if (language === "sh") printed.push(...(await type(lines)));
      else if (language === "text")
        for (const line of lines) expect(printed.at(-1)).toContain(line.replace(/ \.\.\.$/, ""));
    }
    expect(printed.length).toBeGreaterThanOrEqual(textOf(page).match(/^(?:npx )?gymsmith /gm).length);
  },
);

test("the commands of docs/runs.md run in order, on one task", async () => {
  const { type, write } = await reader();
  const [generate, ...rest] = blocksOf("docs/runs.md").flatMap(({ lines }) => lines);
  const small = generate.replace(/--count \d+/, "--count 1").replace(/ --out .*/, "");
  const [tasks] = await type([`export OPENAI_BASE_URL=${SERVER_IN_THE_MANUAL}`, small]);
  const { id } = JSON.parse(tasks);
  write("tasks.jsonl", tasks);
  write("responses.jsonl", [{ task: id, response: "Answer: 1" }]);
  write("edited.yaml", "root: answer\nnodes: { answer: { type: measure, measure: answer } }");
  expect(await type(rest.map((line) => line.replace("--task ID", `--task ${id}`)))).toHaveLength(rest.length);
});
