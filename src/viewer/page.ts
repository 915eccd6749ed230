import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Packed } from "./packed.ts";

/** From src/ and from dist/ alike. The build writes them. */
const bundled = (name: string): string =>
  readFileSync(new URL(`../../dist/viewer/app/${name}`, import.meta.url), "utf8");

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Crect width='16' height='16' " +
  "rx='4' fill='%233f5bd9'/%3E%3Cpath d='M4 5v6m8-6v6M4 8h8' stroke='white' stroke-width='2'/%3E%3C/svg%3E";

/**
 * A generated page's frame inherits this policy and can only narrow it, which is why inline code is allowed. With no
 * `frame-src`, that frame cannot navigate itself anywhere.
 */
function policyOf(isServed: boolean): string {
  return [
    "default-src 'none'",
    "script-src 'unsafe-inline' 'unsafe-eval' data: blob:",
    "style-src 'unsafe-inline' data:",
    ...["img-src", "font-src", "media-src"].map((name) => `${name} data: blob:`),
    `connect-src data: blob:${isServed ? " 'self'" : ""}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

/** The whole app as one page. With `packed`, it needs no server. */
export function pageOfApp(packed?: Packed): string {
  const data = packed && gzipSync(JSON.stringify(packed)).toString("base64");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyOf(!packed)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>gymsmith</title>
<link rel="icon" href="${ICON}">
<style>${bundled("main.css")}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
${data ? `<script id="packed" type="application/octet-stream">${data}</script>` : ""}
<script type="module">${bundled("main.js")}</script>
</html>
`;
}
