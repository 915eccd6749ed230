import { probe } from "../../src/index.ts";
import { collect } from "../support/tools.ts";

export const page = (body, script = "") =>
  `<!doctype html><html><body><h1>A lesson</h1>${body}<p id="out">Nothing yet</p><script>
const $ = (id) => document.getElementById(id), say = (text) => { $("out").textContent = text; };
${script}</script></body></html>`;

export const buttons = (...ids) => ids.map((id) => `<button id="${id}">${id}</button>`).join(" ");

export const probeText = async (text, options = {}) =>
  (await collect(probe({ files: [{ file: "page", text }], ...options })))[0];

export const verdictsOf = ({ controls }) =>
  Object.fromEntries(controls.map(({ id, verdict }) => [id.slice(1), verdict]));
