import type { Brief } from "../briefs/brief.ts";
import type { PageKind } from "../briefs/prompts.ts";
import { escapeHtml } from "../markup.ts";

/**
 * What sets each kind of reference page apart. A script may use `$`, `brief`, `values()`, `law(values)`, and
 * `curve()`, which is the law over the first slider's range, scaled from 0 to 1. `draw` runs after every change.
 */
type Part = (say: (en: string, zh: string) => string, brief: Brief) => { html: string; script: string };

export const KIND_PARTS: Record<PageKind, Part> = {
  simulation: (say) => ({
    html: `<canvas id="view" width="480" height="200"></canvas><button id="start-btn">${say("Start / pause", "开始 / 暂停")}</button>`,
    script: `const pen = $("view").getContext("2d");
let running = false, place = 0, frame;
function draw() {
  const points = curve(), spot = (index) => [10 + index * 11.5, 185 - 170 * points[index]];
  pen.clearRect(0, 0, 480, 200);
  pen.lineWidth = 3; pen.strokeStyle = "#2563eb"; pen.fillStyle = "#c2410c";
  pen.beginPath(); points.forEach((_, index) => pen.lineTo(...spot(index))); pen.stroke();
  pen.beginPath(); pen.arc(...spot(place % points.length), 8, 0, 7); pen.fill();
}
function tick() { place++; draw(); frame = requestAnimationFrame(tick); }
$("start-btn").onclick = () => { running = !running; running ? tick() : cancelAnimationFrame(frame); };`,
  }),
  learning: (say) => ({
    html: `<p id="lesson"></p><button id="next-btn">${say("Next step", "下一步")}</button>`,
    script: `const steps = ${JSON.stringify([
      say("Guess what happens when the first slider moves right.", "先猜一猜：第一个滑块向右移动会怎样？"),
      say("Move it, and compare the result with your guess.", "移动滑块，把结果和你的猜想比较。"),
      say("Now find the figures of the table with the sliders.", "现在用滑块找出表格中的数据。"),
    ])};
let step = 0;
function draw() { $("lesson").textContent = steps[step % steps.length]; }
$("next-btn").onclick = () => { step++; draw(); };`,
  }),
  diagram: (say, { variables, quantities }) => {
    const places = [
      [5, 5],
      [5, 85],
      [185, 45],
    ];
    const nodes = [...variables, quantities[0]].map(({ label }, index) => {
      const [x, y] = places[index];
      return `<g id="node${index}" style="cursor:pointer" onclick="chosen = ${index}; draw()"><rect x="${x}" y="${y}" width="150" height="44" rx="8" fill="#dbeafe"/><text x="${x + 75}" y="${y + 27}" font-size="13" text-anchor="middle">${escapeHtml(label)}</text></g>`;
    });
    return {
      html: `<svg viewBox="0 0 340 134" width="340"><path d="M155 27L185 60M155 107L185 74" stroke="#334155"/>${nodes.join("")}</svg><p id="note"></p>`,
      script: `let chosen;
function draw() {
  const node = [...brief.variables, brief.quantities[0]][chosen];
  const role = chosen < 2 ? "${say(" is a cause: you set it.", "是原因，由你设定。")}" : "${say(" follows from both causes.", "由两个原因共同决定。")}";
  $("note").textContent = node ? node.label + role : "${say("Click a node.", "请点击一个节点。")}";
}`,
    };
  },
  game: (say) => ({
    html: `<p id="goal"></p><button id="check-btn">${say("Check", "检查")}</button><p id="verdict"></p>`,
    script: `let score = 0;
const target = () => brief.figures[score % brief.figures.length].value;
function draw() { $("goal").textContent = "${say("Target", "目标")}: " + target() + " · ${say("Score", "得分")}: " + score; }
$("check-btn").onclick = () => {
  const gap = law(values())[0] - target(), isHit = Math.abs(gap) <= 0.02 * Math.abs(target()) + 0.005;
  $("verdict").textContent = isHit ? "${say("A hit!", "命中！")}" : gap > 0 ? "${say("Too high.", "太高了。")}" : "${say("Too low.", "太低了。")}";
  score += isHit; draw();
};`,
  }),
  "3d": (say) => ({
    html: `<canvas id="view" width="320" height="220" style="touch-action:none"></canvas><p>${say("Drag the surface to turn it.", "拖动曲面可以旋转。")}</p>`,
    script: `const gl = $("view").getContext("webgl", { antialias: false }), program = gl.createProgram();
for (const [type, source] of [
  [gl.VERTEX_SHADER, "attribute vec3 p;uniform float a,s;void main(){float d=p.x*sin(a)+p.z*cos(a);gl_Position=vec4(p.x*cos(a)-p.z*sin(a),p.y+.4*d-.5,0,1);gl_PointSize=s;}"],
  [gl.FRAGMENT_SHADER, "void main(){gl_FragColor=vec4(.15,.39,.92,1);}"],
]) { const shader = gl.createShader(type); gl.shaderSource(shader, source); gl.compileShader(shader); gl.attachShader(program, shader); }
gl.linkProgram(program); gl.useProgram(program);
gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer()); gl.enableVertexAttribArray(0); gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
let angle = 0.6;
function draw() {
  const [a, b] = brief.variables, along = (v, share) => v.min + share * (v.max - v.min), shareOf = (v, x) => (x - v.min) / (v.max - v.min);
  const grid = Array.from({ length: 225 }, (_, i) => [(i % 15) / 14, Math.floor(i / 15) / 14]);
  grid.push(values().map((x, i) => shareOf(brief.variables[i], x)));
  const heights = scaled(grid.map(([u, v]) => law([along(a, u), along(b, v)])[0]));
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(grid.flatMap(([u, v], i) => [1.2 * u - 0.6, heights[i], 1.2 * v - 0.6])), gl.STATIC_DRAW);
  gl.clear(gl.COLOR_BUFFER_BIT); gl.uniform1f(gl.getUniformLocation(program, "a"), angle);
  for (const [size, from, count] of [[3, 0, 225], [12, 225, 1]]) { gl.uniform1f(gl.getUniformLocation(program, "s"), size); gl.drawArrays(gl.POINTS, from, count); }
}
$("view").onpointermove = (event) => { if (event.buttons) { angle += event.movementX / 80; draw(); } };`,
  }),
  code: (say, { quantities }) => ({
    html: `<textarea id="editor" rows="2" aria-label="${say("Code", "代码")}">${escapeHtml(quantities[0].formula)}</textarea><button id="run-btn">${say("Run", "运行")}</button><pre id="result"></pre>`,
    script: `function draw() {}
$("run-btn").onclick = () => {
  try { $("result").textContent = compile($("editor").value)(...values()); } catch (error) { $("result").textContent = error.message; }
};`,
  }),
};
