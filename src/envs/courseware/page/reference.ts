import { type Brief, withUnit } from "../briefs/brief.ts";
import type { PageKind } from "../briefs/prompts.ts";
import { escapeHtml } from "../markup.ts";
import { KIND_PARTS } from "./reference-kinds.ts";

const STYLE = `body{max-width:720px;margin:0 auto;padding:12px 16px;font:16px/1.5 sans-serif;color:#1c2a3a}
h1{font-size:26px;margin:0}p{margin:8px 0}label,canvas,svg,textarea{display:block;max-width:100%;margin:8px 0}
input,textarea{width:100%;margin:0;box-sizing:border-box}button{font:inherit;min-height:44px;padding:0 16px}
table{border-collapse:collapse;margin:8px 0}td,th{border:1px solid #cbd5e1;padding:2px 10px}`;

/** A plain page that works, from the brief's data. `extra` goes at the end of its body. */
export function referencePage(brief: Brief, kind: PageKind, extra = ""): string {
  const { lang, title, idea, variables, quantities, figures } = brief;
  const { html, script } = KIND_PARTS[kind]((en, zh) => (lang === "en" ? en : zh), brief);
  const named = (each: { label: string; unit: string }): string => escapeHtml(withUnit(each));
  const sliders = variables.map(
    ({ name, min, max, step, value, ...rest }) =>
      `<label>${named(rest)}: <span id="${name}-value">${value}</span><input type="range" id="${name}-slider" min="${min}" max="${max}" step="${step}" value="${value}"></label>`,
  );
  const readouts = quantities.map((each) => `<p>${named(each)}: <b id="${each.name}-display"></b></p>`);
  const rows = figures.map(({ at, value }) => `<tr><td>${at}</td><td>${value}</td></tr>`);
  return `<!doctype html>
<html lang="${lang}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>${escapeHtml(title)}</title><style>${STYLE}</style></head><body>
<h1>${escapeHtml(title)}</h1><p>${escapeHtml(idea)}</p>
${[...sliders, ...readouts, html].join("\n")}
<table><caption>${named(variables[1])} = ${variables[1].value}</caption><tr><th>${named(variables[0])}</th><th>${named(quantities[0])}</th></tr>${rows.join("")}</table>
<script>
const brief = ${JSON.stringify({ variables, quantities, figures }).replaceAll("<", "\\u003c")};
const $ = (id) => document.getElementById(id);
const compile = (formula) => Function(...brief.variables.map((v) => v.name), "with (Math) return " + formula);
const formulas = brief.quantities.map((q) => compile(q.formula));
const values = () => brief.variables.map((v) => Number($(v.name + "-slider").value));
const law = (at) => formulas.map((formula) => formula(...at));
const scaled = (all) => { const low = Math.min(...all), high = Math.max(...all); return all.map((y) => (y - low) / (high - low || 1)); };
const curve = () => { const { min, max } = brief.variables[0]; return scaled(Array.from({ length: 41 }, (_, i) => law([min + (i * (max - min)) / 40, values()[1]])[0])); };
${script}
function update() {
  brief.variables.forEach((v, i) => { $(v.name + "-value").textContent = values()[i]; });
  brief.quantities.forEach((q, i) => { $(q.name + "-display").textContent = law(values())[i].toFixed(2); });
  draw();
}
for (const v of brief.variables) $(v.name + "-slider").oninput = update;
update();
</script>${extra}
</body></html>`;
}
