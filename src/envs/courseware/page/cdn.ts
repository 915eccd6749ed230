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
  /** The package was guessed from the CDN's name for it, so a file that it lacks may still exist. */
  isGuess?: boolean;
  /** Code that the CDN's file has and the package's lacks. */
  prelude?: string;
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
  if (!known) return { name: library.toLowerCase(), version: release, path: file, minifies: true, isGuess: true };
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

function fromJsdelivr(path: string): Source {
  const [, version, file] = /^\/pyodide\/v([\d.]+)\/full\/(pyodide[.-].+|python_stdlib.zip)$/.exec(path) ?? [];
  if (file) return { name: "pyodide", version, path: file };
  return path.startsWith("/npm/") ? fromNpmPath(path.slice(4), true) : "unknown";
}

function fromName(path: string, pattern: RegExp, file: (part: string) => LibraryFile): Source {
  const part = pattern.exec(path)?.[1];
  return part === undefined ? "none" : file(part);
}

const HOSTS: Record<string, (path: string) => Source> = {
  "cdnjs.cloudflare.com": fromCdnjs,
  "cdn.jsdelivr.net": fromJsdelivr,
  "fastly.jsdelivr.net": fromJsdelivr,
  "unpkg.com": (path) => fromNpmPath(path, false),
  "cdn.plot.ly": (path) =>
    fromName(
      path,
      /^\/plotly-(?:(?:basic|cartesian|gl[23]d|geo|finance|strict)-)?(latest|\d+\.\d+\.\d+)(?:\.min)?\.js$/,
      (version) => ({
        name: "plotly.js-dist-min",
        version: version.replace("latest", "1.58.5"),
        path: "plotly.min.js",
      }),
    ),
  "d3js.org": (path) => {
    const version = /^\/d3\.v(\d)(?:\.min)?\.js$/.exec(path)?.[1];
    return version ? { name: "d3", version, path: version === "3" ? "d3.min.js" : "dist/d3.min.js" } : "unknown";
  },
  "code.jquery.com": (path) =>
    fromName(path, /^\/jquery-([\d.]+)(?:\.slim)?(?:\.min)?\.js$/, (version) => ({
      name: "jquery",
      version,
      // The very file, since pages name its hash.
      path: `dist/jquery${path.slice(`/jquery-${version}`.length)}`,
    })),
  // Version 3, which the host serves, has no package. Pages set `tailwind.config` on it.
  "cdn.tailwindcss.com": () => ({ name: "@tailwindcss/browser", version: "4", path: "", prelude: "self.tailwind={};" }),
  "cdn.mathjax.org": (path) =>
    fromName(path, /^\/mathjax\/[^/]+\/(.+)$/, (file) => ({ name: "mathjax", version: "2.7.1", path: file })),
  "threejs.org": (path) => ({ name: "three", version: "latest", path: path.slice(1) }),
  "polyfill.io": () => "empty",
  "fonts.googleapis.com": () => "empty",
  "cdn.bootcdn.net": fromCdnjs,
};

/** They serve real libraries, but not as the files of an npm package. */
const OTHER_HOSTS = `esm.sh esm.run cdn.skypack.dev ga.jspm.io ajax.googleapis.com www.gstatic.com cdn.babylonjs.com
  aframe.io pixijs.download pyscript.net www.geogebra.org www.desmos.com jsxgraph.org code.highcharts.com
  cdn.amcharts.com cdn.bokeh.org stackpath.bootstrapcdn.com maxcdn.bootstrapcdn.com cdn.staticfile.org
  cdn.staticfile.net lib.baomitu.com registry.npmmirror.com`.split(/\s+/);

export function sourceOf(url: string): Source {
  try {
    const { hostname, pathname } = new URL(url);
    return (
      lookup(HOSTS, hostname)?.(decodeURIComponent(pathname)) ?? (OTHER_HOSTS.includes(hostname) ? "unknown" : "none")
    );
  } catch {
    return "none";
  }
}
