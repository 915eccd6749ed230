import { lookup } from "../../../core/lists.ts";

/** Which file of which npm package a CDN's URL stands for. */

export interface LibraryFile {
  name: string;
  /** A version, a range or a tag. */
  version: string;
  /** Empty for the package's own default. */
  path: string;
  /** The CDN makes "x.min.js" from "x.js" where the package has none. */
  minifies?: boolean;
}

/** "empty" is harmless to leave out, "unknown" may be real but has no package that we know, and "none" is no CDN. */
export type Source = LibraryFile | "empty" | "unknown" | "none";

/** The names that cdnjs uses, with the package and the folder that it copies from. */
const CDNJS: Record<string, [name: string, folder: string]> = {
  "p5.js": ["p5", "lib/"],
  "three.js": ["three", "build/"],
  "plotly.js": ["plotly.js-dist-min", ""],
  "Chart.js": ["chart.js", "dist/"],
  KaTeX: ["katex", "dist/"],
  mathjs: ["mathjs", "lib/browser/"],
  mathjax: ["mathjax", ""],
  numeric: ["numeric", ""],
  codemirror: ["codemirror", ""],
  d3: ["d3", "dist/"],
  echarts: ["echarts", "dist/"],
  gsap: ["gsap", "dist/"],
  jquery: ["jquery", "dist/"],
  animejs: ["animejs", "lib/"],
  "dat-gui": ["dat.gui", "build/"],
  "matter-js": ["matter-js", "build/"],
  "lodash.js": ["lodash", ""],
  "font-awesome": ["@fortawesome/fontawesome-free", ""],
  "babel-standalone": ["@babel/standalone", ""],
  react: ["react", ""],
  "react-dom": ["react-dom", ""],
  vue: ["vue", "dist/"],
};

function fromCdnjs(path: string): Source {
  const [, library, release, file] = /^\/ajax\/libs\/([^/]+)\/([^/]+)\/(.+)$/.exec(path) ?? [];
  if (!library) return "none";
  if (library === "polyfill") return "empty";
  const known = lookup(CDNJS, library);
  if (!known) return "unknown";
  const [name, folder] = known;
  const version = release.replace(/^r(\d+)$/, "0.$1.0");
  if (!/^\d+\.\d+\.\d+/.test(version)) return "none";
  if (name === "numeric") return { name, version, path: `numeric-${version}.js` };
  if (name === "mathjs" && Number.parseInt(version, 10) < 8)
    return { name, version, path: `dist/${file}`, minifies: true };
  const isCore = name === "codemirror" && !file.includes("/");
  return { name, version, path: `${isCore ? "lib/" : folder}${file}`, minifies: true };
}

function fromNpmPath(path: string, minifies: boolean): Source {
  const [, name, version = "latest", file = ""] = /^\/((?:@[^/@]+\/)?[^/@]+)(?:@([^/]+))?(?:\/(.*))?$/.exec(path) ?? [];
  if (!name) return "none";
  return file.endsWith("+esm") ? "unknown" : { name, version, path: file, minifies };
}

function fromName(path: string, pattern: RegExp, file: (version: string) => LibraryFile): Source {
  const version = pattern.exec(path)?.[1];
  return version === undefined ? "none" : file(version);
}

const HOSTS: Record<string, (path: string) => Source> = {
  "cdnjs.cloudflare.com": fromCdnjs,
  "cdn.jsdelivr.net": (path) => (path.startsWith("/npm/") ? fromNpmPath(path.slice(4), true) : "unknown"),
  "unpkg.com": (path) => fromNpmPath(path, false),
  "cdn.plot.ly": (path) =>
    fromName(path, /^\/plotly-(latest|\d+\.\d+\.\d+)(?:\.min)?\.js$/, (version) => ({
      name: "plotly.js-dist-min",
      version: version.replace("latest", "1.58.5"),
      path: "plotly.min.js",
    })),
  "d3js.org": (path) => {
    const version = /^\/d3\.v(\d)(?:\.min)?\.js$/.exec(path)?.[1];
    return version ? { name: "d3", version, path: version === "3" ? "d3.min.js" : "dist/d3.min.js" } : "unknown";
  },
  "code.jquery.com": (path) =>
    fromName(path, /^\/jquery-([\d.]+)(?:\.slim)?(?:\.min)?\.js$/, (version) => ({
      name: "jquery",
      version,
      path: "dist/jquery.js",
    })),
  "cdn.tailwindcss.com": () => ({ name: "@tailwindcss/browser", version: "4", path: "" }),
  "polyfill.io": () => "empty",
  "fonts.googleapis.com": () => "empty",
  "esm.sh": () => "unknown",
  "esm.run": () => "unknown",
  "cdn.skypack.dev": () => "unknown",
  "ajax.googleapis.com": () => "unknown",
  "cdn.bootcdn.net": fromCdnjs,
};

export function sourceOf(url: string): Source {
  try {
    const { hostname, pathname } = new URL(url);
    return lookup(HOSTS, hostname)?.(decodeURIComponent(pathname)) ?? "none";
  } catch {
    return "none";
  }
}
