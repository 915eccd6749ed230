import { escapeHtml } from "../../core/text.ts";
import { CANVAS } from "../../envs/courseware/slide/schema.ts";
import type { Lesson } from "../make/brief.ts";

/** One file that plays a lesson with no server. Each scene runs in a frame with no origin and no network. */

export interface Framed {
  title: string;
  html: string;
  isSlide: boolean;
}

/** Tells our page, which may be written over, from another's. */
export const SIGNATURE = '<meta name="generator" content="gymsmith course make">';

/** A frame from `srcdoc` inherits it. */
const POLICY = "default-src 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'none'";

const STYLE = `body{margin:0;height:100dvh;display:flex;flex-direction:column;background:var(--back);color:var(--text);font:16px/1.4 system-ui,sans-serif}
nav{display:flex;gap:4px;align-items:center;padding:8px 12px;overflow-x:auto;white-space:nowrap;border-bottom:2px solid var(--accent)}
h1{font-size:inherit;margin:0 12px 0 0}a{color:inherit;text-decoration:none;padding:10px 12px;border-radius:8px}
a[aria-current=true]{background:var(--accent);color:var(--back)}
main{flex:1;position:relative;overflow:hidden}iframe{position:absolute;border:0;width:100%;height:100%;background:#fff}
.slide{width:${CANVAS.width}px;height:${Math.ceil(CANVAS.height)}px;left:50%;top:50%;pointer-events:none;transform:translate(-50%,-50%) scale(var(--scale))}`;

const SCRIPT = `const main = document.querySelector("main"), links = [...document.querySelectorAll("nav a")];
const scenes = document.querySelectorAll("template");
const current = () => Math.max(0, links.findIndex((link) => link.hash === location.hash));
function show() {
  links.forEach((link, index) => link.setAttribute("aria-current", index === current()));
  main.replaceChildren(scenes[current()].content.cloneNode(true));
}
addEventListener("hashchange", show);
addEventListener("keydown", ({ key, altKey }) => altKey || links[current() + { ArrowLeft: -1, ArrowRight: 1 }[key]]?.click());
new ResizeObserver(() => {
  main.style.setProperty("--scale", Math.min(main.clientWidth / ${CANVAS.width}, main.clientHeight / ${CANVAS.height}));
}).observe(main);
show();`;

/** Only what could end the attribute: a library inside a page would grow by much otherwise. */
const attribute = (text: string): string => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");

export function playerOf({ title, theme }: Lesson, scenes: Framed[]): string {
  const { background = "#ffffff", text = "#222222", accent = "#1d4ed8" } = theme ?? {};
  const links = scenes.map((scene, index) => `<a href="#${index + 1}">${index + 1}. ${escapeHtml(scene.title)}</a>`);
  const frames = scenes.map(
    ({ title, html, isSlide }) =>
      `<template><iframe title="${escapeHtml(title)}" class="${isSlide ? "slide" : "page"}" sandbox="allow-scripts allow-forms allow-modals" srcdoc="${attribute(html)}"></iframe></template>`,
  );
  return `<!doctype html><meta charset="utf-8">${SIGNATURE}<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escapeHtml(title)}</title><style>:root{--back:${background};--text:${text};--accent:${accent}}${STYLE}</style>
<nav><h1>${escapeHtml(title)}</h1>${links.join("")}</nav><main></main>
${frames.join("\n")}
<script>${SCRIPT}</script>
`;
}
