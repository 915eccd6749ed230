/** Follows a Dockerfile without Docker: files are copied in memory, and RUN lines run in the sandbox. */

import { posix } from "node:path";
import { quote } from "../../../core/errors.ts";
import { LIMITS } from "../../../sandbox/confine.ts";
import { LONGEST_COMMAND, Shell, shellWord } from "../../../sandbox/shell.ts";
import { fileEntry, isWithin, overlaid, type Tree } from "../../../sandbox/tree.ts";
import { isWritable, SKILLS } from "../job.ts";
import { STAND_INS, standIns, standInVariables } from "../stand-ins.ts";
import { logOf } from "../workspace.ts";
import { expand, finalStage, globOf, type Instruction, listOf, wordOf, wordsOf } from "./dockerfile.ts";
import { moved, type Warn } from "./folder.ts";

export interface Image {
  /** With the files that lie where no sandbox can put them. */
  tree: Tree;
  env: Record<string, string>;
  workdir: string;
  /** The top folders that were made, which may be empty. */
  made: Set<string>;
}

export const topOf = (path: string): string => `/${path.split("/")[1]}`;

/** The writable top folders that a text names. */
export const foldersNamedIn = (text: string): string[] =>
  [...new Set(text.match(/(?<=^|[\s"'`=(>])\/\w(?:[\w.-]*\w)?/g))].filter(isWritable);

const PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
const INSTALL =
  /\b(?:apt(?:-get)?|apk|yum|dnf|pip3?|uv|conda|mamba|npm|yarn|pnpm|cargo|gem|go)\s[^&;|\n]*?\b(?:install|add|ci|sync)\b/;
const DOWNLOAD = /(?:^|[&;|(\n])\s*(?:curl|wget|git clone)\s/;
const ARCHIVE = /\.(?:tar(?:\.(?:gz|bz2|xz))?|tgz)$/;
const NOT_STARTED = "nothing is started before the policy's first command";
const NOT_HONOURED: Record<string, string> = {
  FROM: "the sandbox has the host's programs, and none of the image's files",
  USER: "the sandbox has one user, who is not root",
  SHELL: "commands run in bash",
  ENTRYPOINT: NOT_STARTED,
  HEALTHCHECK: NOT_STARTED,
};
/** Harbor replaces CMD, and the others only describe. */
const OF_NO_EFFECT = ["CMD", "LABEL", "MAINTAINER", "EXPOSE", "VOLUME", "STOPSIGNAL", "ONBUILD"];

/** The top folders are there from the start, and all files have one owner. */
const PRELUDE = `mkdir() { command mkdir -p "$@"; }; ${["chown", "chgrp", "useradd", "groupadd", "adduser", "addgroup"].map((name) => `${name}() { :; }`).join("; ")}`;

function commandOf({ text, documents }: Instruction): string {
  if (documents.length === 0) return listOf(text)?.map(shellWord).join(" ") ?? text;
  if (!/^<<\S+$/.test(text)) return [text, ...documents.map(({ name, body }) => body + name)].join("\n");
  const [{ body }] = documents;
  const interpreter = /^#!(.*)/.exec(body)?.[1];
  return interpreter ? `${interpreter} <(printf %s ${shellWord(body)})` : body;
}

async function run(image: Image, command: string, args: Image["env"], warn: Warn, signal?: AbortSignal): Promise<void> {
  if (Buffer.byteLength(command) > LONGEST_COMMAND - 1000) return warn("RUN is left out: it is too long");
  if (INSTALL.test(command)) warn("RUN installs no packages: the sandbox has only the host's");
  if (DOWNLOAD.test(command)) warn("RUN downloads nothing: the sandbox has no network");
  const env = { ...args, ...image.env };
  const expanded = expand(command, env);
  const named = [...image.made, ...[...image.tree.keys()].map(topOf), ...foldersNamedIn(expanded), "/root", "/tmp"];
  const folders = [...new Set(named)].filter((top) => isWritable(top) && image.tree.get(top)?.type !== "file");
  folders.push(SKILLS);
  const isInside = ([path]: [string, unknown]): boolean => folders.includes(topOf(path));
  const limits = { ...LIMITS, commandSeconds: LIMITS.seconds, memoryMb: 4096, diskMb: 256 };
  const variables = { ...env, ...standInVariables(env.PATH), HOME: env.HOME ?? "/root" };
  const shell = await Shell.start({ folders: [...folders, STAND_INS], limits, env: variables }, signal);
  try {
    const given = [...image.tree].filter((each) => isInside(each) && !folders.includes(each[0]));
    const problem = await shell.put(new Map([...given, ...standIns([])]));
    if (problem) return warn(`RUN is left out, since the files could not be laid out: ${problem}`);
    const enter = `mkdir -p ${shellWord(image.workdir)} 2>/dev/null && cd ${shellWord(image.workdir)}`;
    const ran = await shell.run(`${enter}; ${PRELUDE}\n${command}`, "/");
    if (`${ran.output}`.includes("Read-only file system"))
      warn(`RUN cannot write to the system's folders; it ${logOf(ran)}`);
    else if (ran.status !== 0) warn(`RUN ${logOf(ran)}`);
    const left = await shell.take(folders);
    if (!left) return warn(`RUN is left out, since its sandbox was stopped: ${shell.stopped}`);
    image.tree = new Map([...[...image.tree].filter((each) => !isInside(each)), ...left]);
    for (const [made] of expanded.matchAll(/\bmkdir\s[^&;|\n]*/g))
      for (const folder of foldersNamedIn(made)) image.made.add(folder);
  } finally {
    await shell.close();
  }
}

/** The last line that names a path, or a folder above it, decides. */
function withoutIgnored(context: Tree): Tree {
  const file = context.get("/.dockerignore");
  const lines = (file?.type === "file" ? `${file.bytes}` : "").split("\n").map((line) => line.trim());
  const rules = lines
    .filter((line) => /^[^#]/.test(line))
    .map((line) => {
      const pattern = posix.resolve("/", line.replace(/^!/, ""));
      return { keeps: line.startsWith("!"), globs: [globOf(pattern), globOf(`${pattern}/**`)] };
    });
  const isKept = (path: string) => rules.findLast(({ globs }) => globs.some((glob) => glob.test(path)))?.keeps ?? true;
  return new Map([...context].filter(([path]) => isKept(path)));
}

/** Gives the archives that ADD would unpack. */
function copy(image: Image, context: Tree, instruction: Instruction, variables: Image["env"], warn: Warn): string[] {
  const { keyword, flags, text, documents } = instruction;
  const words = listOf(text)?.map((word) => expand(word, variables)) ?? wordsOf(text, variables);
  const target = words.pop() ?? "";
  const to = posix.resolve(image.workdir, target);
  const mode = flags.map((flag) => /^--chmod=(.*)/.exec(flag)?.[1]).find(Boolean);
  const isFolder =
    /(?:^|\/)\.?$/.test(target) ||
    [...image.made, "/root", "/tmp", image.workdir].includes(to) ||
    [...image.tree].some(([path, { type }]) => isWithin(path, to) && (path !== to || type === "folder"));
  const added: Tree = new Map();
  const archives: string[] = [];
  const place = (name: string): string => (isFolder ? posix.join(to, posix.basename(name)) : to);
  for (const { name, body, isQuoted } of documents)
    added.set(place(name), fileEntry(isQuoted ? body : expand(body, variables)));
  for (const source of words.filter((word) => !word.startsWith("<<"))) {
    const from = posix.resolve("/", source);
    const glob = globOf(from);
    const isOutside = /^\.\.(?:\/|$)/.test(posix.normalize(source));
    const found = isOutside ? [] : [...context].filter(([path]) => path === from || glob.test(path));
    if (/^(?:\w+:\/\/|git@)/.test(source))
      warn(`${keyword} of ${quote(source)} is left out: the sandbox has no network`);
    else if (found.length === 0) warn(`${keyword} of ${quote(source)} is left out: environment/ holds no such file`);
    for (const [path, entry] of found) {
      if (entry.type === "link") warn(`${keyword} of ${quote(path.slice(1))} is left out: it is a link`);
      else if (entry.type === "folder") {
        if (to !== "/") added.set(to, entry);
        for (const inner of moved(context, path.replace(/\/$/, ""), to.replace(/\/$/, "")))
          if (inner[0] !== `${to}/`) added.set(...inner);
      } else if (keyword === "ADD" && ARCHIVE.test(path)) {
        archives.push(posix.join(to, posix.basename(path)));
        added.set(archives[archives.length - 1], entry);
      } else added.set(place(path), entry);
    }
  }
  added.delete("/");
  for (const [path, entry] of mode ? added : [])
    if (entry.type === "file") added.set(path, fileEntry(entry.bytes, /x|^0?[1357]\d\d$/.test(`${mode}`)));
  const lost = [...added].find(
    ([path, { type }]) =>
      type !== "folder" && (topOf(path) === path || !isWritable(topOf(path))) && !/\/skills?\//.test(path),
  );
  if (lost) warn(`${keyword} cannot write ${lost[0]}: only a top folder that is not the system's can hold files`);
  image.tree = overlaid(image.tree, added);
  return archives;
}

/** `context` is what environment/ holds, under "/". */
export async function build(dockerfile: string, whole: Tree, report: Warn, signal?: AbortSignal): Promise<Image> {
  const context = withoutIgnored(whole).set("/", { type: "folder" });
  const image: Image = { tree: new Map(), env: {}, workdir: "/", made: new Set() };
  const args: Image["env"] = {};
  for (const instruction of finalStage(dockerfile, report)) {
    const { line, keyword, flags, text } = instruction;
    const warn: Warn = (warning) => report(`Dockerfile, line ${line}: ${warning}`);
    const variables = { PATH, ...args, ...image.env };
    const unknown = flags.find((flag) => !/^--(?:chown|chmod|link|platform|network|mount=type=cache)/.test(flag));
    if (Object.hasOwn(NOT_HONOURED, keyword)) warn(`${keyword} is not honoured: ${NOT_HONOURED[keyword]}`);
    else if (unknown) warn(`${keyword} is left out: ${unknown} is not supported`);
    else if (keyword === "WORKDIR") {
      image.workdir = posix.resolve(image.workdir, wordOf(text, variables));
      if (isWritable(topOf(image.workdir))) {
        image.made.add(topOf(image.workdir));
        image.tree.set(image.workdir, { type: "folder" });
      } else if (image.workdir !== "/") warn(`WORKDIR is not honoured: ${topOf(image.workdir)} is the system's`);
    } else if (keyword === "ENV" || keyword === "ARG") {
      const [, name, rest] = (keyword === "ENV" && /^([^\s=]+)\s+(.*)/s.exec(text)) || [];
      for (const pair of name ? [`${name}=${wordOf(rest, variables)}`] : wordsOf(text, variables)) {
        const [, key, value] = /^([A-Za-z_]\w*)=(.*)/s.exec(pair) ?? [];
        if (key) (keyword === "ENV" ? image.env : args)[key] = value;
        else if (keyword === "ENV") warn(`ENV ${quote(pair)} is left out: bash takes no such name`);
      }
    } else if (keyword === "COPY" || keyword === "ADD") {
      for (const archive of copy(image, context, instruction, variables, warn)) {
        const [file, folder] = [archive, posix.dirname(archive)].map(shellWord);
        await run(image, `tar -x -f ${file} -C ${folder} && rm ${file}`, args, warn, signal);
      }
    } else if (keyword === "RUN") await run(image, commandOf(instruction), args, warn, signal);
    else if (!OF_NO_EFFECT.includes(keyword)) warn(`${quote(keyword)} is no instruction`);
  }
  return image;
}
