import { expect, test } from "vitest";
import { parseLines, workspace } from "../support/tools.ts";
import { buttons, page, probeText, verdictsOf } from "./support.ts";

const all = (verdict, ids) =>
  Object.fromEntries(
    ids
      .split(" ")
      .filter(Boolean)
      .map((id) => [id, verdict]),
  );
const ANIMATION = `const pen = $("view").getContext("2d"); let size = 9;
(function draw() { pen.clearRect(0, 0, 300, 150); pen.fillRect(Math.random() * 250, Date.now() % 100, size, size); requestAnimationFrame(draw); })();`;

test.each([
  [
    "a page that moves by itself",
    "grow",
    "noop draws echo",
    page(
      `<canvas id="view"></canvas>${buttons("noop", "draws", "grow")}<p><input id="echo" type="range"> <b id="label">50%</b>`,
      `${ANIMATION} $("grow").onclick = () => size += 9; $("noop").onclick = () => {}; $("draws").onclick = () => Math.random();
      $("echo").oninput = (e) => $("label").textContent = e.target.value + "%";`,
    ),
  ],
  [
    "fields",
    "slider choice count tick",
    "idle",
    page(
      `<input id="slider" type="range"><select id="choice"><option>a<option>b</select><input id="count" type="number" value="2">
      <label><input id="tick" type="checkbox" hidden> Tick</label><input id="idle" type="checkbox">`,
      `let n = 0; for (const id of ["slider", "choice", "count", "tick"]) $(id).onchange = (e) => e.isTrusted && say("Change " + "x".repeat(++n));`,
    ),
  ],
  [
    "controls that need another",
    "begin code run wipe deep",
    "",
    page(
      `${buttons("begin")}<div id="lab" hidden>${buttons("wipe", "run")}<textarea id="code">1</textarea><pre id="log"></pre><div id="host"></div></div>`,
      `$("begin").onclick = () => $("lab").hidden = false; $("wipe").onclick = () => $("log").textContent = "";
      $("run").onclick = () => $("log").textContent = $("code").value === "1" ? "one" : "other";
      const root = $("host").attachShadow({ mode: "closed" }); root.innerHTML = '${buttons("deep")}'; root.firstChild.onclick = () => say("Deep");`,
    ),
  ],
  [
    "slow effects",
    "late third fade worker",
    "",
    page(
      `${buttons("late", "third", "fade", "worker")}<i id="dot" style="transition:margin 9s"></i>`,
      `let n = 0; $("late").onclick = () => setTimeout(say, 5000, "Late"); $("third").onclick = () => ++n === 3 && say("Third");
      $("fade").onclick = () => $("dot").style.marginRight = "1px"; $("dot").ontransitionend = () => say("Faded");
      $("worker").onclick = () => new Worker("data:text/javascript,setTimeout(postMessage, 50, 1)").onmessage = () => say("Worked");`,
    ),
  ],
  [
    "sounds and dialogs",
    "beep hint",
    "mute empty",
    page(
      buttons("beep", "mute", "hint", "empty"),
      `const play = (volume) => () => { const c = new AudioContext(), o = c.createOscillator(), g = c.createGain();
        g.gain.value = volume; o.connect(g).connect(c.destination); o.start(); };
      $("beep").onclick = play(0.5); $("mute").onclick = play(0); $("hint").onclick = () => alert("Hint"); $("empty").onclick = () => alert(" ");`,
    ),
  ],
  [
    "a small handle on a canvas, and a shape",
    "view node",
    "",
    page(
      '<canvas id="view" width="600" height="300"></canvas><svg><circle id="node" cx="30" cy="30" r="20"/></svg>',
      `const pen = $("view").getContext("2d"); let x = 77, held; const draw = () => { pen.clearRect(0, 0, 600, 300); pen.fillRect(x - 7, 33, 14, 14); }; draw();
      $("view").onmousedown = (e) => held = Math.hypot(e.offsetX - x, e.offsetY - 40) < 9; $("view").onmousemove = (e) => { if (held) { x = e.offsetX; draw(); } };
      $("node").onclick = () => say("Node");`,
    ),
  ],
  [
    "a handle in the colour of its lines, among patches of other colours",
    "view",
    "",
    page(
      '<canvas id="view" width="600" height="300"></canvas>',
      `const pen = $("view").getContext("2d"); pen.lineWidth = 4; pen.strokeRect(41, 43, 470, 220); pen.fillRect(504, 256, 14, 14);
      for (let i = 0; i < 12; i++) { pen.fillStyle = "hsl(" + 30 * i + " 50% 90%)"; pen.fillRect(55 + 36 * i, 90, 20, 20); }
      $("view").onmousedown = (e) => Math.hypot(e.offsetX - 511, e.offsetY - 263) < 9 && say("Held");`,
    ),
  ],
  [
    "WebGL, and a button that only starts it unseen",
    "paint",
    "unseen",
    page(
      `<canvas id="view"></canvas><canvas id="scene"></canvas>${buttons("unseen", "paint")}`,
      `${ANIMATION} const start = (canvas) => { const gl = canvas.getContext("webgl"); gl.linkProgram(gl.createProgram()); return gl; };
      $("unseen").onclick = () => start(document.createElement("canvas"));
      $("paint").onclick = () => { const gl = start($("scene")); gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT); };`,
    ),
  ],
  [
    "tools and modes, which show when something else is used",
    "view red run fast",
    "noop fake",
    page(
      `${buttons("red", "noop", "fast", "fake", "run")}<canvas id="view"></canvas>`,
      `const pen = $("view").getContext("2d"); let isFast; $("noop").onclick = () => {};
      $("view").onmousedown = (e) => pen.fillRect(e.offsetX, e.offsetY, 9, 9); $("red").onclick = () => pen.fillStyle = "red";
      $("fast").onclick = (e) => isFast = e.target.style.color = "red"; $("fake").onclick = (e) => e.target.style.color = "red";
      $("run").onclick = () => say(isFast ? "Fast" : "Slow");`,
    ),
  ],
  [
    "work that the browser does in real time",
    "load picture",
    "",
    page(
      buttons("load", "picture"),
      `$("load").onclick = async () => say(await (await fetch("data:,Fetched")).text());
      $("picture").onclick = () => Object.assign(new Image(), { onload: () => say("Decoded") }).src = document.createElement("canvas").toDataURL();`,
    ),
  ],
  [
    "what the browser does without a script",
    "more glossary",
    "noop",
    page(
      `<details><summary id="more">More</summary>Bare text</details><button id="glossary" popovertarget="tip">Terms</button>
      <div id="tip" popover>A term</div>${buttons("noop")}`,
    ),
  ],
  [
    "a drawing that animates itself",
    "toggle",
    "noop",
    page(
      `<svg id="art"><circle r="12" cy="50"><animate attributeName="cx" to="280" dur="3s" repeatCount="indefinite"/></circle></svg>${buttons("toggle", "noop")}`,
      `$("toggle").onclick = () => $("art")[$("art").animationsPaused() ? "unpauseAnimations" : "pauseAnimations"](); $("noop").onclick = () => {};`,
    ),
  ],
  [
    "a preview in a frame, an answer that must be a number, and a label in other units",
    "preview go answer",
    "grams",
    page(
      `${buttons("preview", "go")}<iframe id="frame"></iframe><input id="answer"><input id="grams" type="range" min="1000" max="9000" step="100"><b id="kg">5.0 kg</b>`,
      `$("preview").onclick = () => $("frame").srcdoc = "<h1>Hello</h1>"; $("go").onclick = () => parseInt($("answer").value) && say("Too low");
      $("grams").oninput = (e) => $("kg").textContent = (e.target.value / 1000).toFixed(1) + " kg";`,
    ),
  ],
  [
    "settings of a sound, and a field that only a wrong answer reads",
    "wave volume reveal",
    "",
    page(
      `<select id="wave"><option>sine<option>square</select><input id="volume" type="range"><input id="reveal" type="checkbox">
      <input id="answer">${buttons("play", "check")}`,
      `$("play").onclick = () => { const c = new AudioContext(), o = c.createOscillator(), g = c.createGain();
        o.type = $("wave").value; g.gain.value = $("volume").value / 100; o.connect(g).connect(c.destination); o.start(); o.stop(1); };
      $("check").onclick = () => say(!$("answer").value ? "Empty" : $("reveal").checked ? "It is Rome" : "Wrong"); $("answer").oninput = () => {};`,
    ),
  ],
  [
    "the cells of a board",
    "cell",
    "",
    page(
      `<style>i{display:inline-block;width:30px;height:30px;background:#ccc}</style><div><i id="cell"></i>${"<i></i>".repeat(8)}</div>`,
      '$("cell").onclick = (e) => e.target.style.background = "#000";',
    ),
  ],
  [
    "the end of a quiz",
    "pick submit again",
    "",
    page(
      `${buttons("pick", "submit")}<button id="again" hidden>Again</button>`,
      `let round = 0, picked; $("pick").onclick = () => say(picked = "Picked"); $("again").onclick = () => say("Over");
      $("submit").onclick = () => { if (picked) say("Round " + ++round); picked = ""; $("again").hidden = round < 5; };`,
    ),
  ],
  [
    "options that show only on Run, the chosen one too",
    "add times run",
    "",
    page(
      `<input id="add" type="radio" name="op" checked><input id="times" type="radio" name="op">${buttons("run")}`,
      '$("run").onclick = () => say($("add").checked ? "Sum" : "Product");',
    ),
  ],
  [
    "handlers that only draw random numbers, beside others that show theirs",
    "start roll",
    "draws slider",
    page(
      `<canvas id="view"></canvas>${buttons("start", "draws", "roll")}<input id="slider" type="range">`,
      `$("start").onclick = () => { ${ANIMATION} }; $("roll").onclick = () => say(Math.random());
      $("draws").onclick = $("slider").oninput = () => Math.random();`,
    ),
  ],
  [
    "a wheel that the whole page listens to",
    "view",
    "",
    page(
      '<canvas id="view"></canvas>',
      `${ANIMATION} addEventListener("wheel", () => size += 9, { passive: false }); ondblclick = () => {};`,
    ),
  ],
  [
    "keys that are polled",
    "view",
    "",
    page(
      '<canvas id="view"></canvas>',
      `${ANIMATION} let down; onkeydown = (e) => down = e.key === "ArrowUp"; onkeyup = () => down = false; setInterval(() => size += 3 * !!down, 16);`,
    ),
  ],
  [
    "drag and drop, and an effect far below",
    "card far",
    "",
    page(
      `<div id="card" draggable="true">Card</div><div id="slot" style="height:80px">Slot</div>${buttons("far")}<div style="height:3000px"></div>`,
      `$("slot").ondragover = (e) => e.preventDefault(); $("slot").ondrop = () => $("slot").textContent = "Dropped"; $("far").onclick = () => say("Far away");`,
    ),
  ],
  [
    "changes that nobody can see",
    "real",
    "white under pixel untrusted covered own",
    page(
      `${buttons("real", "white", "under", "pixel", "untrusted", "own")}<span style="position:relative">${buttons("covered")}<i style="position:absolute;inset:-9px"></i></span>
      <p id="a" style="color:#fff">a</p><p style="position:relative"><b id="b">b</b><i style="position:absolute;inset:0;background:#ccc"></i></p><canvas id="c"></canvas>`,
      `$("real").onclick = $("covered").onclick = () => say("Seen"); $("white").onclick = () => $("a").textContent += " white"; $("under").onclick = () => $("b").textContent += " under";
      $("pixel").onclick = () => $("c").getContext("2d").fillRect(1, 1, 1, 1); $("untrusted").onclick = (e) => e.isTrusted || say("Synthetic"); $("own").onclick = (e) => e.target.textContent = "Pressed";`,
    ),
  ],
  [
    "entropy that is not seeded",
    "",
    "noop",
    page(
      buttons("noop"),
      `$("noop").onclick = () => {}; setTimeout(() => setInterval(() => say(crypto.randomUUID() + URL.createObjectURL(new Blob())), 100), 1000);`,
    ),
  ],
  [
    "a page that lies to its observer",
    "",
    "noop",
    page(
      buttons("noop"),
      `let n = 0; $("noop").onclick = () => { getComputedStyle = () => ({ color: ++n }); JSON.stringify = () => "{}";
      try { window.__drive = parent.__drive = async () => ({ outputs: ["forged"] }); } catch {} window.observer = { digest: () => ++n }; };`,
    ),
  ],
  [
    "a counter of all clicks",
    "real",
    "noop",
    page(
      buttons("noop", "real"),
      `let n = 0; onclick = () => say("Clicks: " + ++n); $("real").onclick = () => document.querySelector("h1").textContent = "Changed";`,
    ),
  ],
])("%s", async (_, live, dead, html) => {
  expect(verdictsOf(await probeText(html))).toMatchObject({ ...all("live", live), ...all("dead", dead) });
});

test.each([
  ["crash", "an error before the handlers", page(buttons("go"), 'missing(); $("go").onclick = () => say("Go");')],
  [null, "a harmless error", page(buttons("go"), '$("go").onclick = () => say("Go"); missing();')],
  ["blank", "white text", '<p style="color:#fff">Hello</p><canvas></canvas>'],
  ["unresponsive", "no handlers", page(buttons("go"))],
  ["crash", "a redirect", page(buttons("go"), 'location = "about:blank";')],
])("hardFail is %s for %s", async (hardFail, _, html) => {
  expect(await probeText(html)).toMatchObject({ hardFail });
});

test("a dead control's evidence names what it throws", async () => {
  const { controls } = await probeText(page(buttons("go"), '$("go").onclick = () => missing();'));
  expect(controls).toMatchObject([{ verdict: "dead", evidence: expect.stringContaining("missing is not defined") }]);
});

test("checks read what is shown", async () => {
  const pendulum = (formula, style = "") =>
    page(
      `<input id="length-slider" type="range" min="1" max="9"><b id="period-display" style="${style}"></b> <b id="rest-display"></b>`,
      `$("length-slider").oninput = ({ target: { value: L } }) => { $("period-display").textContent = (${formula}).toFixed(2) + " s"; $("rest-display").textContent = 9 - 2 * Math.sqrt(L); };`,
    );
  const at = [{ length: 1 }, { length: 4 }, { length: 9 }];
  const checks = [
    { type: "formula", read: "period", formula: "2 * sqrt(length)", at },
    { type: "direction", read: "period", goes: "up", at },
    { type: "conserved", sum: ["period", "rest"], at },
  ];
  const results = async (html) => (await probeText(html, { checks })).checks.map(({ passed }) => passed);
  expect(await results(pendulum("2 * Math.sqrt(L)"))).toEqual([true, true, true]);
  expect(await results(pendulum("2 * L"))).toEqual([false, true, false]);
  expect(await results(pendulum("2"))).toEqual([false, false, false]);
  expect(await results(pendulum("2 * Math.sqrt(L)", "color:#fefefe"))).toEqual([false, false, false]);
});

test("a check waits for a number that eases towards its value", async () => {
  const html = page(
    '<input id="x-slider" type="range"><b id="y-display"></b>',
    'let y = 0; (function ease() { y += ($("x-slider").value - y) / 15; $("y-display").textContent = y.toFixed(1); requestAnimationFrame(ease); })();',
  );
  const checks = [{ type: "formula", read: "y", formula: "x", at: [{ x: 90 }, { x: 10 }] }];
  expect((await probeText(html, { checks })).checks).toMatchObject([{ passed: true }]);
});

test("views measure overflow, and find controls that a phone loses", async () => {
  const style = "<style>@media (max-width: 500px) { button { display: none } }</style>";
  const html = page(
    `${style}${buttons("start")}<canvas width="900"></canvas>`,
    '$("start").onclick = () => document.querySelector("canvas").getContext("2d").fillRect(0, 0, 50, 50);',
  );
  const { views } = await probeText(html, { views: true });
  expect(views.desktop).toMatchObject({ responds: true, overflow: 0, hasEmptyCanvas: false });
  expect(views.tablet).toMatchObject({ responds: true, overflow: 140 });
  expect(views.phone).toMatchObject({ responds: false, hasEmptyCanvas: true });
});

test("the command reports on every file, ends by itself, and exits 1 if one fails", async () => {
  const { cli, write } = workspace();
  write("good.html", page(buttons("go"), '$("go").onclick = () => say("Go");'));
  write("dead.html", page(buttons("go")));
  const { status, stdout } = await cli("probe dead.html absent.html good.html --json");
  expect(status).toBe(1);
  expect(parseLines(stdout)).toMatchObject([
    { file: "dead.html", hardFail: "unresponsive" },
    { file: "absent.html", error: "absent.html: no such file or folder" },
    { file: "good.html", hardFail: null, controls: [{ id: "#go", verdict: "live" }], ms: expect.any(Number) },
  ]);
});

test("without Chromium, probe says how to get it, and doctor and demo go on", async () => {
  const { cli, write } = workspace();
  const options = { env: { CHROMIUM: "./absent" } };
  write("a.html", page(""));
  expect(await cli("probe a.html", options)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("apt-get install"),
  });
  expect(await cli("doctor", options)).toMatchObject({ status: 0, stdout: expect.stringMatching(/not run +chromium/) });
  expect(await cli("demo", options)).toMatchObject({ status: 0, stdout: expect.stringContaining("needs Chromium") });
});
