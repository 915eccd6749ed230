import { escapeHtml } from "../../../core/text.ts";
import type { Brief } from "../briefs/brief.ts";
import type { PageKind } from "../briefs/prompts.ts";
import type { Say } from "../briefs/words.ts";

/** What sets each kind of reference page apart. Its script has the helpers of the page, and `draw` runs after every change. */
type Part = (say: Say, brief: Brief) => { html: string; script: string };

const literal = (value: unknown): string => JSON.stringify(value).replaceAll("<", "\\u003c");

/** The law over the first variable, up to a share of its range, with a dot at `x`. */
const PLOT = `function plot(x, upTo = 1) {
  const view = $("view"), pen = view.getContext("2d"), [a] = brief.variables, held = values()[1];
  const w = view.width = view.clientWidth, h = view.height = view.clientHeight, colours = ["#1d5fc2", "#c2410c"];
  const all = [0, 1].flatMap((end) => law([along(a, end), held])), low = Math.min(0, ...all), high = Math.max(...all, 0);
  const unit = 10 ** Math.floor(Math.log10((high - low) / 2)), step = unit * Math.ceil((high - low) / 5 / unit);
  const from = Math.floor(low / step), to = Math.ceil(high / step);
  const px = (share) => 58 + share * (w - 80), py = (y) => h - 44 - (y / step - from) / (to - from) * (h - 100);
  pen.font = "13px sans-serif"; pen.fillStyle = "#334155"; pen.textAlign = "right";
  for (let tick = from; tick <= to; tick++) pen.fillText(+(tick * step).toPrecision(6), 50, py(tick * step) + 4);
  pen.textAlign = "center";
  for (const share of [0, 0.5, 1]) pen.fillText(+along(a, share).toFixed(2), px(share), h - 26);
  pen.fillText(named(a), px(0.5), h - 6);
  pen.fillStyle = "#d5deea";
  for (let tick = from; tick <= to; tick++) pen.fillRect(px(0), py(tick * step), w - 80, 1);
  pen.textAlign = "left"; pen.lineWidth = 3;
  brief.quantities.forEach((q, i) => {
    const y = law([x, held])[i];
    pen.strokeStyle = pen.fillStyle = colours[i];
    pen.fillText(named(q) + ": " + y.toFixed(2), 4, 16 + 18 * i);
    pen.beginPath();
    for (let n = 0; n <= 60; n++) pen.lineTo(px(upTo * n / 60), py(law([along(a, upTo * n / 60), held])[i]));
    pen.stroke(); pen.beginPath(); pen.arc(px(shareOf(a, x)), py(y), 7, 0, 7); pen.fill();
  });
}`;

const simulation: Part = (say, { variables: [first, second] }) => ({
  html: `<h2>${say("Run the experiment", "做实验")}</h2>
<p>${escapeHtml(say(`A run raises "${first.label}" steadily and records the result. Change "${second.label}", and run it again.`, `实验会逐步增大“${first.label}”并记录结果。改变“${second.label}”后再做一次。`))}</p>
<canvas id="view"></canvas><button id="start-btn">${say("Start / pause", "开始 / 暂停")}</button><button id="reset-btn">${say("Reset", "重置")}</button>`,
  script: `${PLOT}
let progress, timer;
const draw = () => progress === undefined ? plot(values()[0]) : plot(along(brief.variables[0], progress), progress);
const pause = () => { clearInterval(timer); timer = undefined; };
function tick() { progress = Math.min(1, progress + 0.02); draw(); if (progress === 1) pause(); }
$("start-btn").onclick = () => { if (timer) return pause(); if (!(progress < 1)) progress = 0; timer = setInterval(tick, 60); tick(); };
$("reset-btn").onclick = () => { pause(); progress = undefined; draw(); };`,
});

const learning: Part = (say, { idea, variables: [first, second], quantities: [result] }) => {
  const asking = ({ label }: { label: string }): string =>
    say(
      `If "${label}" goes up, what happens to "${result.label}"?`,
      `如果“${label}”增大，“${result.label}”会怎样变化？`,
    );
  const steps = [
    [say("Predict", "猜一猜"), asking(first)],
    [
      say("Try it", "试一试"),
      say(
        `Move the slider for "${first.label}", and follow the dot. Can you find the figures in the table?`,
        `拖动“${first.label}”滑块，观察圆点。你能调出表格里的数据吗？`,
      ),
    ],
    [say("Predict again", "再猜一猜"), asking(second)],
    [say("Explain", "说一说"), `${idea} ${say("Say it in your own words.", "请用自己的话再说一遍。")}`],
  ];
  return {
    html: `<h2 id="stage"></h2><p id="lesson"></p><canvas id="view" style="height:250px"></canvas>
<div id="choices"><button id="up-btn">${say("It rises", "会增大")}</button><button id="down-btn">${say("It falls", "会减小")}</button></div>
<p id="feedback" class="note"></p><button id="next-btn">${say("Next step", "下一步")}</button>`,
    script: `${PLOT}
const steps = ${literal(steps)};
let step = 0, guess;
function draw() {
  $("stage").textContent = (step + 1) + " / " + steps.length + " · " + steps[step][0];
  $("lesson").textContent = steps[step][1];
  $("choices").hidden = step % 2 === 1;
  $("feedback").textContent = step % 2 ? "${say("The curve shows the result for every setting of the first slider.", "曲线显示了第一个滑块每个取值对应的结果。")}"
    : guess === undefined ? "${say("Choose an answer before you touch the sliders.", "先选一个答案，再动滑块。")}"
    : guess === rises(step / 2) ? "${say("Right. Check it with the slider, then go on.", "答对了。用滑块验证一下，再进入下一步。")}" : "${say("Not quite. Move that slider, and watch the result.", "不太对。拖动对应的滑块，看看结果怎样变。")}";
  plot(values()[0], step === 0 && guess === undefined ? 0 : 1);
}
$("up-btn").onclick = () => { guess = true; draw(); };
$("down-btn").onclick = () => { guess = false; draw(); };
$("next-btn").onclick = () => { step = (step + 1) % steps.length; guess = undefined; draw(); };`,
  };
};

const diagram: Part = (say, { variables, quantities }) => {
  const node = ({ label }: { label: string }, index: number): string => {
    const [x, y] = index < 2 ? [2 + 204 * index, 4] : [quantities.length > 1 ? 2 + 204 * (index - 2) : 104, 176];
    return `<g id="node${index}" style="cursor:pointer" onclick="chosen = ${index}; draw()"><rect x="${x}" y="${y}" width="192" height="64" rx="10" stroke="#1d5fc2"/>
<text x="${x + 96}" y="${y + 26}" font-size="13">${escapeHtml(label)}</text><text id="amount${index}" x="${x + 96}" y="${y + 50}" font-size="16" font-weight="bold"></text></g>`;
  };
  const [first, second, result] = [...variables, ...quantities].map(({ label }) => label);
  const notes = [
    ...variables.map(({ label }) =>
      say(`You set "${label}". As it goes up, "${result}" `, `“${label}”由你设定。它增大时，“${result}”会`),
    ),
    ...quantities.map(({ label }) =>
      say(
        `"${label}" follows from "${first}" and "${second}". Move a slider to see how.`,
        `“${label}”由“${first}”和“${second}”共同决定，拖动滑块看看吧。`,
      ),
    ),
  ];
  const arrow = (course: string): string =>
    `<path d="${course}" fill="none" stroke="#475569" stroke-width="2" marker-end="url(#tip)"/>`;
  const edges = [
    "M98 68L174 108",
    "M302 68L226 108",
    ...(quantities.length > 1 ? ["M182 132L102 172", "M218 132L298 172"] : ["M200 140V171"]),
  ];
  return {
    html: `<h2>${say("What depends on what", "谁决定谁")}</h2>
<svg viewBox="0 0 400 244" text-anchor="middle" fill="#1c2a3a"><marker id="tip" viewBox="0 0 8 8" refX="6" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0L8 4L0 8Z" fill="#475569"/></marker>
${edges.map(arrow).join("")}<circle cx="200" cy="120" r="23" fill="#1d5fc2"/><text x="200" y="125" font-size="13" fill="#fff">${say("Law", "规律")}</text>
${[...variables, ...quantities].map(node).join("")}</svg><p id="note" class="note"></p>`,
    script: `const nodes = [...brief.variables, ...brief.quantities], notes = ${literal(notes)};
let chosen;
function explain(index) {
  return index < 2 ? notes[index] + (rises(index) ? "${say("rises.", "增大。")}" : "${say("falls.", "减小。")}") : notes[index];
}
function draw() {
  [...values(), ...law(values())].forEach((amount, index) => {
    $("amount" + index).textContent = +amount.toFixed(2) + " " + nodes[index].unit;
    $("node" + index).firstChild.setAttribute("fill", index === chosen ? "#fde68a" : "#e8f0fc");
  });
  $("note").textContent = chosen === undefined ? "${say("Click a box to see its part in the law.", "点击任意方框，了解它的作用。")}" : explain(chosen);
}`,
  };
};

const game: Part = (say) => ({
  html: `<h2 id="goal"></h2><p>${say("Move the sliders until the needle is in the green zone, then check. Fewer tries earn more points.", "拖动滑块，让指针落进绿色区域，然后检查。尝试次数越少，得分越高。")}</p>
<svg viewBox="0 0 400 190"><path d="M40 175A160 160 0 0 1 360 175" fill="none" stroke="#d5deea" stroke-width="24"/>
<path id="zone" d="M40 175A160 160 0 0 1 360 175" pathLength="100" fill="none" stroke="#16a34a" stroke-width="24" stroke-dasharray="4 200"/>
<path id="needle" d="M200 170L50 175L200 180Z" fill="#c2410c"/><circle cx="200" cy="175" r="10" fill="#1c2a3a"/></svg>
<p id="verdict" class="note">${say("Make your first try.", "开始第一次尝试吧。")}</p><button id="check-btn">${say("Check", "检查")}</button><button id="skip-btn">${say("Another target", "换一个目标")}</button>`,
  script: `const corners = [[0, 0], [0, 1], [1, 0], [1, 1]].map((ends) => law(ends.map((end, i) => along(brief.variables[i], end)))[0]);
const dial = (y) => (y - Math.min(...corners)) / (Math.max(...corners) - Math.min(...corners));
let round = 0, tries = 0, score = 0;
const target = () => brief.figures.at(-1 - round % brief.figures.length).value;
function draw() {
  $("goal").textContent = "${say("Target", "目标")}: " + target() + " " + brief.quantities[0].unit + " · ${say("Score", "得分")}: " + score;
  $("zone").setAttribute("stroke-dashoffset", 2 - 100 * dial(target()));
  $("needle").setAttribute("transform", "rotate(" + 180 * dial(law(values())[0]) + " 200 175)");
}
function next(message) { round++; tries = 0; $("verdict").textContent = message; draw(); }
$("check-btn").onclick = () => {
  const gap = dial(law(values())[0]) - dial(target());
  tries++;
  if (Math.abs(gap) <= 0.02) { score += Math.max(1, 4 - tries); return next("${say("A hit! Here is the next target.", "命中！来看下一个目标。")}"); }
  $("verdict").textContent = (gap > 0 ? "${say("Too high. ", "太高了。")}" : "${say("Too low. ", "太低了。")}") + (gap > 0 === rises(0) ? "${say("Try less: ", "试着减小：")}" : "${say("Try more: ", "试着增大：")}") + brief.variables[0].label;
};
$("skip-btn").onclick = () => next("${say("Here is another target.", "已换成新的目标。")}");`,
});

const solid: Part = (say, { variables: [first, second], quantities: [result] }) => ({
  html: `<h2>${say("The law as a surface", "把规律看成曲面")}</h2><canvas id="view" style="touch-action:none;cursor:grab"></canvas>
<p class="note">${say("Drag to turn it. The black dot is your setting.", "拖动可以旋转，黑点是当前的取值。")}<br>
<b style="color:#c2410c">━ ${escapeHtml(first.label)}</b> <b style="color:#15803d">━ ${escapeHtml(second.label)}</b> <b style="color:#1d5fc2">┃ ${escapeHtml(result.label)}</b></p>`,
  script: `const view = $("view"), gl = view.getContext("webgl", { antialias: false }), program = gl.createProgram();
for (const [type, source] of [
  [gl.VERTEX_SHADER, "attribute vec3 p;uniform vec3 a;varying float y;void main(){vec3 q=p-.5;float d=q.x*sin(a.x)+q.z*cos(a.x);y=p.y;gl_Position=vec4((q.x*cos(a.x)-q.z*sin(a.x))*a.y,1.15*q.y+.55*d,.6*d-.3*q.y-a.z,1);gl_PointSize=12.;}"],
  [gl.FRAGMENT_SHADER, "precision mediump float;uniform vec4 c;varying float y;void main(){gl_FragColor=vec4(mix(mix(vec3(.55,.75,.98),vec3(.99,.83,.35),y),c.rgb,c.a),1);}"],
]) { const shader = gl.createShader(type); gl.shaderSource(shader, source); gl.compileShader(shader); gl.attachShader(program, shader); }
gl.linkProgram(program); gl.useProgram(program); gl.enable(gl.DEPTH_TEST);
gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer()); gl.enableVertexAttribArray(0); gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
const heightAt = (u, v) => law([along(brief.variables[0], u), along(brief.variables[1], v)])[0];
const corners = [heightAt(0, 0), heightAt(0, 1), heightAt(1, 0), heightAt(1, 1)], low = Math.min(...corners), high = Math.max(...corners);
const spot = (u, v) => [u, (heightAt(u, v) - low) / (high - low), v];
const mesh = (steps) => Array.from({ length: 100 }, (_, i) => steps.flatMap(([du, dv]) => spot((i % 10 + du) / 10, (Math.floor(i / 10) + dv) / 10))).flat();
const faces = mesh([[0, 0], [1, 0], [0, 1], [1, 0], [1, 1], [0, 1]]), wires = mesh([[0, 0], [1, 0], [0, 0], [0, 1]]);
let angle = 0.6;
function paint(mode, points, colour, lift) {
  gl.uniform3f(gl.getUniformLocation(program, "a"), angle, Math.min(1.35, 1.9 * view.height / view.width), lift);
  gl.uniform4fv(gl.getUniformLocation(program, "c"), colour);
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(points), gl.STREAM_DRAW); gl.drawArrays(mode, 0, points.length / 3);
}
function draw() {
  if (view.width !== view.clientWidth) { view.width = view.clientWidth; view.height = view.clientHeight; gl.viewport(0, 0, view.width, view.height); }
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  paint(gl.TRIANGLES, faces, [0, 0, 0, 0], 0);
  paint(gl.LINES, wires, [0.1, 0.2, 0.4, 0.4], 0.01);
  for (const [end, colour] of [[[1, 0, 0], [0.76, 0.25, 0.05, 1]], [[0, 0, 1], [0.08, 0.5, 0.24, 1]], [[0, 1, 0], [0.11, 0.37, 0.76, 1]]]) paint(gl.LINES, [0, 0, 0, ...end], colour, 0.02);
  paint(gl.POINTS, spot(...values().map((x, i) => shareOf(brief.variables[i], x))), [0, 0, 0, 1], 0.3);
}
view.onpointermove = (event) => { if (event.buttons) { angle += event.movementX / 80; draw(); } };`,
});

const code: Part = (say, { variables: [first, second], quantities: [result] }) => ({
  html: `<h2>${say("Write the law as code", "把规律写成代码")}</h2>
<p>${escapeHtml(say(`Return "${result.label}" from ${first.name} and ${second.name}. Your code is tested on the figures in the table.`, `用 ${first.name} 和 ${second.name} 算出“${result.label}”并返回，程序会用表格中的数据来检验。`))}</p>
<textarea id="editor" rows="4" spellcheck="false" aria-label="${say("Code", "代码")}" style="padding:12px;border-radius:8px;font:15px/1.5 monospace;color:#e2e8f0;background:#14213a">return ${first.name} + ${second.name};</textarea>
<button id="run-btn">${say("Run", "运行")}</button><button id="solve-btn">${say("Show a solution", "查看答案")}</button>
<p id="result" class="note" style="white-space:pre-line">${say("Press Run to test your code.", "点击“运行”检验你的代码。")}</p>`,
  script: `function draw() {}
function run() {
  try {
    const own = compile($("editor").value);
    $("result").textContent = brief.figures.map(({ at, value }) => {
      const got = Number(own(at, brief.variables[1].value));
      return (Math.abs(got - value) < 0.006 ? "✓ " : "✗ ") + at + ": ${say("got", "得到")} " + +got.toFixed(2) + ", ${say("expected", "应为")} " + value;
    }).join("\\n");
  } catch (error) { $("result").textContent = error.message; }
}
$("run-btn").onclick = run;
$("solve-btn").onclick = () => { $("editor").value = "return " + brief.quantities[0].formula + ";"; run(); };`,
});

export const KIND_PARTS: Record<PageKind, Part> = { simulation, learning, diagram, game, "3d": solid, code };
