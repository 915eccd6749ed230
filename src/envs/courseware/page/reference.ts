import { escapeHtml } from "../../../core/text.ts";
import { type Brief, inPlainSigns, withUnit } from "../briefs/brief.ts";
import type { PageKind } from "../briefs/prompts.ts";
import { sayIn } from "../briefs/words.ts";
import { KIND_PARTS } from "./reference-kinds.ts";

const STYLE = `*{box-sizing:border-box}body{max-width:1120px;margin:0 auto;padding:16px 20px;font:16px/1.5 sans-serif;color:#1c2a3a;background:#f4f7fb}
h1{font-size:28px;line-height:1.25;margin:0}h2{font-size:17px;margin:0 0 8px}p{margin:8px 0}
main{display:grid;grid-template-columns:minmax(0,3fr) minmax(0,2fr);gap:16px;align-items:start}
@media(max-width:700px){main{grid-template-columns:minmax(0,1fr)}body{padding:12px}}
section{background:#fff;border:1px solid #d5deea;border-radius:10px;padding:14px 16px}section+section{margin-top:16px}
label,canvas,svg,textarea{display:block;width:100%}label span,.result b{float:right;font-weight:bold}
input{width:100%;height:32px;margin:0 0 4px;accent-color:#1d5fc2}canvas{height:320px}
button{font:inherit;min-height:44px;padding:0 16px;margin:8px 8px 0 0;border:0;border-radius:8px;color:#fff;background:#1d5fc2}
.result,.note{padding:8px 12px;border-radius:8px;background:#e8f0fc}.result{display:flow-root}.note{min-height:64px}small{color:#475569}
table{width:100%;border-collapse:collapse}td,th{border-bottom:1px solid #d5deea;padding:2px 6px;text-align:right}th{font-size:14px}`;

/** A plain page that works, from the brief's data. `extra` goes at the end of its body. */
export function referencePage(brief: Brief, kind: PageKind, extra = ""): string {
  const { lang, title, idea, variables, quantities, figures } = brief;
  const say = sayIn(lang);
  const { html, script } = KIND_PARTS[kind](say, brief);
  const named = (each: { label: string; unit: string }): string => escapeHtml(withUnit(each));
  const sliders = variables.map(
    ({ name, min, max, step, value, ...rest }) =>
      `<label>${named(rest)} <span id="${name}-value">${value}</span><input type="range" id="${name}-slider" min="${min}" max="${max}" step="${step}" value="${value}"></label>`,
  );
  const readouts = quantities.map((each) => `<p class="result">${named(each)} <b id="${each.name}-display"></b></p>`);
  // The playground asks the learner for the law.
  const law =
    kind === "code"
      ? ""
      : `<small>${escapeHtml(`${quantities[0].label} = ${inPlainSigns(brief, quantities[0].formula)}`)}</small>`;
  const rows = figures.map(({ at, value }) => `<tr><td>${at}</td><td>${value}</td></tr>`);
  return `<!doctype html>
<html lang="${lang}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>${escapeHtml(title)}</title><style>${STYLE}</style></head><body>
<h1>${escapeHtml(title)}</h1><p>${escapeHtml(idea)}</p>
<main><section>${html}</section><div>
<section>${[...sliders, ...readouts, law].join("\n")}</section>
<section><h2>${named(variables[1])} = ${variables[1].value}</h2>
<table><tr><th>${named(variables[0])}</th><th>${named(quantities[0])}</th></tr>${rows.join("")}</table></section></div></main>
<script>
const brief = ${JSON.stringify({ variables, quantities, figures }).replaceAll("<", "\\u003c")};
const $ = (id) => document.getElementById(id);
const compile = (body) => Function(...brief.variables.map((v) => v.name), "with (Math) {" + body + "\\n}");
const formulas = brief.quantities.map((q) => compile("return " + q.formula));
const values = () => brief.variables.map((v) => Number($(v.name + "-slider").value));
const law = (at) => formulas.map((formula) => formula(...at));
const along = (v, share) => v.min + share * (v.max - v.min), shareOf = (v, x) => (x - v.min) / (v.max - v.min);
const named = (each) => each.label + (each.unit ? " (" + each.unit + ")" : "");
const rises = (index) => { const [low, high] = [0, 1].map((end) => law(values().with(index, along(brief.variables[index], end)))[0]); return high > low; };
${script}
function update() {
  brief.variables.forEach((v, i) => { $(v.name + "-value").textContent = values()[i]; });
  brief.quantities.forEach((q, i) => { $(q.name + "-display").textContent = law(values())[i].toFixed(2); });
  draw();
}
for (const v of brief.variables) $(v.name + "-slider").oninput = update;
onresize = update;
update();
</script>${extra}
</body></html>`;
}
