import { appendFileSync, existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ContextLimitError } from "../../src/core/errors.ts";
import { artifactIn } from "../../src/course/dataset/artifact.ts";
import { parseSlide } from "../../src/envs/courseware/slide/parse.ts";
import { courseDataset, generate, loadEnvironments, run, say } from "../../src/index.ts";
import { buttons, page } from "../courseware/support.ts";
import { chatServer, completion } from "../support/chat-server.ts";
import { collect, readLines, until, workspace } from "../support/tools.ts";

const [slides] = await loadEnvironments("courseware/slide");
/** The briefs of --count. */
const fresh = await collect(generate({ env: slides, count: 12, level: "all" }));
const placeOf = ({ messages }) => fresh.findIndex(({ prompt }) => prompt[1].content === messages[1].content);
const soundSlide = (at) => JSON.parse(slides.reference(fresh[at])({}).content);
const edited = (at, change) => {
  const slide = soundSlide(at);
  change(slide.elements);
  return JSON.stringify(slide);
};
const sound = (request) => JSON.stringify(soundSlide(placeOf(request)));

function modelOf(name, answer) {
  const requests = [];
  const complete = async (request) => {
    requests.push(request);
    const reply = await answer(request, requests.length);
    return typeof reply === "string" ? say(reply) : reply;
  };
  return { name, complete, requests };
}

const reasonsOf = ({ funnel }) =>
  Object.fromEntries(
    funnel.flatMap(({ gate, rejected }) => Object.entries(rejected).map(([why, n]) => [`${gate} ${why}`, n])),
  );

test("each gate names and stores its rejects, and a row holds the repaired slide", async () => {
  const replies = [
    { ...say(JSON.stringify(soundSlide(0))), truncated: true },
    JSON.stringify(soundSlide(1)).slice(0, -40),
    edited(2, ([title]) => Object.assign(title, { left: "40" })),
    edited(3, ([title]) => Object.assign(title, { type: "image", src: "img_1" })),
    edited(4, ([title]) => Object.assign(title, { content: `${title.content}<script>go()</script>` })),
    edited(5, ([title]) => Object.assign(title, { content: title.content + " 1".repeat(5000) })),
    edited(6, (all) => all.push({ ...all[0], id: "stray", left: 1200 })),
    JSON.stringify(soundSlide(0)),
    `<think>Hm.</think>\n\`\`\`json\n${edited(8, ([title]) => Object.assign(title, { shadow: null, mood: "calm" }))}\n\`\`\``,
  ];
  const teacher = modelOf("one", (request) => replies[placeOf(request)] ?? Promise.reject(new ContextLimitError("no")));
  const warnings = [];
  const onWarning = (warning) => warnings.push(warning);
  const made = await courseDataset({ out: workspace().path("data"), count: 10, teacher, onWarning });
  const rejects = readLines(made.rejects);
  expect(rejects.map(({ gate, reason }) => `${gate} ${reason}`)).toEqual([
    "parse cut-off",
    "parse no-json",
    "schema broken-contract",
    "schema picture",
    "canonical no-safe-repair",
    "length too-long",
    "render off-canvas",
    "render off-brief",
    "teacher request-too-long",
  ]);
  expect(rejects[2]).toMatchObject({ format: 1, task: fresh[2].id, reply: replies[2], detail: /left/ });
  const gates = made.slides.funnel.filter(({ unit }) => unit === "answers");
  expect(gates.map(({ passed }) => passed)).toEqual([9, 7, 5, 4, 3, 1, 1, 1]);
  expect(made).toMatchObject({ judge: null, held: 0, slides: { rows: 1, repaired: 1, hard: 0 } });
  expect(warnings).toEqual([expect.stringContaining("measured terms alone")]);
  const [{ messages }] = readLines(made.sft);
  expect(messages.slice(0, 2)).toEqual(fresh[8].prompt);
  expect(JSON.parse(messages[2].content)).toEqual(soundSlide(8));
});

test("canonicalisation changes nothing that is drawn, and leaves nothing to repair", () => {
  const slips = [
    (one) => Object.assign(one, { opacity: null }),
    (one) => Object.assign(one, { note: "mine" }),
    (one) => delete one.id,
    (one) => one.viewBox && Object.assign(one, { viewBox: "0 0 1 1" }),
    (one) => one.colWidths && Object.assign(one, { colWidths: one.colWidths.map(() => 1 / one.colWidths.length) }),
    (one) => one.type === "line" && Object.assign(one, { height: 3 }),
  ];
  const plans = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...slips)));
  const holds = fc.property(fc.nat(11), plans, fc.boolean(), (at, plan, isUnescaped) => {
    const whole = edited(at, (all) => plan.map(([place, slip]) => slip(all[place % all.length])));
    const reply = isUnescaped ? whole.replaceAll("\\\\", "\\") : whole;
    const { text } = artifactIn("slides", reply);
    expect(parseSlide(text)).toEqual({ slide: parseSlide(reply).slide, repairs: [] });
    expect(artifactIn("slides", text).text).toBe(text);
  });
  fc.assert(holds, { seed: 1, numRuns: 60 });
});

test("the judge gates and picks the better of two, and an outage is held, never rejected or paid for twice", async () => {
  const out = workspace().path("data");
  let isDown = true;
  const teacher = modelOf("plain", sound);
  const secondTeacher = modelOf("tinted", (request) => {
    if (isDown && placeOf(request) === 2) throw new Error("the teacher is down");
    return JSON.stringify({ ...JSON.parse(sound(request)), background: { type: "solid", color: "#fffbf0" } });
  });
  // By the order in which it is asked: one brief at a time, and the first teacher first.
  const layouts = [4, 5, 3, 4, 5, undefined, 5, 5, 5, 5];
  const judge = modelOf("judge", (_, number) =>
    layouts[number - 1]
      ? JSON.stringify({ fidelity: 5, layout: layouts[number - 1] })
      : Promise.reject(new Error("down")),
  );
  const options = { out, count: 4, teacher, secondTeacher, judge, jobs: 1, hardShare: 0.25 };
  const first = await courseDataset(options);
  expect(first).toMatchObject({ held: 4, error: "down", slides: { rows: 2 } });
  expect(reasonsOf(first.slides)).toEqual({ "judge low-layout": 1, "better not-better": 1 });

  isDown = false;
  const second = await courseDataset(options);
  expect(second).toMatchObject({ held: 0, judge: "judge", slides: { rows: 4, hard: 1, lines: 6 } });
  expect([teacher, secondTeacher, judge].map(({ requests }) => requests.length)).toEqual([4, 5, 9]);
  // The brief on which a teacher failed is the hardest.
  expect(readLines(second.sft).map(({ task, policy }) => [fresh.findIndex(({ id }) => id === task), policy])).toEqual([
    [0, "tinted"],
    ...Array(3).fill([1, "tinted"]),
    [2, "plain"],
    [3, "plain"],
  ]);
  const stricter = await courseDataset({ ...options, minGrade: 5 });
  expect([stricter.slides.rows, judge.requests.length]).toEqual([3, 9]);
});

test("variants keep the genre, level and language of a fault, which only the teacher hears of", async () => {
  const { path } = workspace();
  const [unseen] = await collect(generate({ env: slides, count: 1, split: "eval" }));
  const failed = fresh.find(({ tags, level }) => tags.genre === "process" && level > 1);
  const tasks = [fresh[0], failed, unseen];
  const policy = modelOf("student", (request) =>
    placeOf(request) === 0 ? sound(request) : slides.cheats["keyword-dump"](failed)({}),
  );
  await run({ tasks, policy, out: path("run") });

  const options = { from: [path("run")], variants: 10 };
  const made = await courseDataset({ ...options, out: path("data"), teacher: "reference" });
  const rows = readLines(made.sft);
  // A process has few lessons, so the reference repeats itself.
  expect(reasonsOf(made.slides)).toEqual({
    "topics evaluation-topic": 1,
    "faults no-fault": 1,
    "duplicates duplicate": 10 - made.slides.rows,
  });
  expect(made.slides).toMatchObject({ rows: 3, hard: 1 });
  for (const { tags } of rows) expect(JSON.parse(tags)).toMatchObject({ genre: "process", lang: failed.tags.lang });
  expect(JSON.parse(rows[0].messages[2].content).elements.filter(({ type }) => type === "line")).toHaveLength(
    failed.level + 1,
  );

  const teacher = modelOf("model", ({ messages }) => {
    return rows.find((row) => messages[1].content.startsWith(row.messages[1].content))?.messages[2] ?? "No.";
  });
  const again = await courseDataset({ ...options, out: path("again"), teacher });
  for (const { messages } of teacher.requests) expect(messages[1].content).toMatch(/Avoid them:\n- \w/);
  expect(new Set(readLines(again.sft).map(({ messages }) => JSON.stringify(messages)))).toEqual(
    new Set(rows.map(({ messages }) => JSON.stringify(messages))),
  );
});

const WORKING = page(buttons("go"), '$("go").onclick = () => say("It went.");');
const DEAD = page(buttons("go"));

test("of a user's pages, the hard failures are made anew through files, and probed again", async () => {
  const { write, cli, path } = workspace();
  write("pages.jsonl", [
    { request: "A page on tides.", page: DEAD, id: 7 },
    { prompt: "a page on  TIDES.", html: DEAD },
    { request: "A page on rust.", page: page("", "missing();") },
    { request: "A page on owls.", page: WORKING },
    { request: "Show Archimedes' principle.", page: DEAD },
    { request: "一个页面", page: DEAD.replace("<body>", "<title>椭圆</title><body>") },
    { request: "A page on volcanoes.", page: DEAD },
  ]);
  const command = "course dataset pages.jsonl --teacher files:batch --out data --drop-topics lava,volcano --jobs 1";
  const first = await cli(command);
  expect(first).toMatchObject({ status: 1, stderr: expect.stringContaining("requests.jsonl: 2.") });
  const requests = readLines(path("batch/requests.jsonl"));
  expect(requests.map(({ body }) => body.messages[1].content)).toEqual([
    expect.stringMatching(/^A page on tides[\s\S]*- unresponsive/),
    expect.stringMatching(/^A page on rust[\s\S]*- crash: .*missing/),
  ]);
  const replies = [`Here:\n\`\`\`html\n${WORKING}\n\`\`\``, DEAD];
  write(
    "batch/output.jsonl",
    requests.map(({ custom_id }, at) => ({ custom_id, content: replies[at] })),
  );
  const { status, stdout } = await cli(command);
  expect(status).toBe(0);
  for (const line of [
    /topics +sources +7 +4 +3 evaluation-topic/,
    /faults +sources +4 +3 +1 no-hard-failure/,
    /briefs +briefs +3 +2 +1 duplicate/,
    /probe +answers +2 +1 +1 unresponsive/,
  ])
    expect(stdout).toMatch(line);
  expect(readLines(path("data/sft.jsonl"))).toMatchObject([
    { task: "7", messages: [{ role: "system" }, { content: "A page on tides." }, { content: WORKING }] },
  ]);
});

test("no topic of the suite gets in by a system prompt, a heading, or a teacher's own choice", async () => {
  const { write, path } = workspace();
  const headed = (html, heading) => html.replace("<body>", `<body><h1 class="big">${heading}</h1>`);
  const from = write("own.jsonl", [
    { request: "A page for today.", system: "You teach buoyancy.", page: DEAD },
    { request: "Any page.", page: headed(DEAD, "Escape <b>velocity</b>") },
    { request: "Any other page.", page: DEAD },
  ]);
  const teacher = modelOf("one", () => headed(WORKING, "Gear trains"));
  const { pages, rejects } = await courseDataset({ from: [from], teacher, out: path("data") });
  expect([pages.rows, teacher.requests.length]).toEqual([0, 1]);
  expect(readLines(rejects).map(({ detail }) => detail)).toEqual(["Buoyancy", "escape velocity", "gear train"]);
});

test("a kill loses no reply, and a higher token limit asks again only for what was cut off", async () => {
  const { start, path } = workspace();
  const server = await chatServer((body, index) => {
    if (index === 2) return new Promise(() => {});
    const isCut = placeOf(body) === 0 && body.max_tokens < 500;
    return completion(sound(body), isCut ? { finish_reason: "length" } : {});
  });
  const flags = `--count 4 --teacher openai:m --base-url ${server.baseUrl} --max-tokens 100 --jobs 1 --out data`;
  const { child, ended } = start(`course dataset ${flags}`);
  await until(() => server.requests.length === 3);
  child.kill("SIGKILL");
  await ended;
  appendFileSync(path("data/dataset.jsonl"), '{"format":1,"key":"torn');

  const build = (maxTokens, more) => {
    const settings = { baseUrl: server.baseUrl, maxTokens };
    return courseDataset({ count: 4, teacher: "openai:m", settings, jobs: 1, out: path("data"), ...more });
  };
  await expect(build(100, { maxTotalTokens: 220 })).rejects.toThrow("with 220 spent");
  expect(reasonsOf((await build(100)).slides)).toEqual({ "parse cut-off": 1 });
  const resumed = await build(900);
  expect(server.requests.map(({ body }) => placeOf(body))).toEqual([0, 1, 2, 2, 3, 0]);
  const unbroken = await build(900, { out: path("unbroken"), jobs: 4 });
  expect(resumed.slides.rows).toBe(4);
  expect(readFileSync(resumed.sft, "utf8")).toBe(readFileSync(unbroken.sft, "utf8"));
});

test("bad input is named before a teacher is asked", async () => {
  const { write, path } = workspace();
  const teacher = modelOf("one", sound);
  const own = { request: "A page on tides.", page: DEAD };
  await run({ tasks: await collect(generate({ env: "history/league", count: 1 })), policy: "idle", out: path("run") });
  write("sft.jsonl", "mine");
  for (const [options, message] of [
    [{ count: 0 }, /give a run or a file/],
    [{ from: [write("half.jsonl", [own, { request: "More." }])] }, /half.jsonl, line 2.*"page"/],
    [{ from: [write("empty.jsonl", "")] }, /holds no request/],
    [{ from: [path("run")] }, /holds no task of a slide or a page/],
    [{ from: [write("own.jsonl", [own])], teacher: "reference" }, /give a model as --teacher/],
    [{ secondTeacher: "refrence" }, /Did you mean "reference"/],
    [{ secondTeacher: `files:${path("data")}` }, /a folder each/],
    [{ out: path(".") }, /sft.jsonl exists, and is not from this command/],
    [{ hardShare: 2 }, /--hard-share must be from 0 to 1/],
  ])
    await expect(courseDataset({ out: path("data"), count: 1, teacher, ...options })).rejects.toThrow(message);
  expect([teacher.requests, existsSync(path("data"))]).toEqual([[], false]);
});
