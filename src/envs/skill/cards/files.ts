import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { InputError, messageOf, quote } from "../../../core/errors.ts";
import { fileError } from "../../../core/jsonl.ts";

const SKIPPED = new Set([".git", "node_modules"]);

const isSkillFile = (name: string): boolean => name.toLowerCase() === "skill.md";

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Where a path leads. Undefined for a link that is broken or loops. */
function follow(path: string): { real: string; stats: Stats } | undefined {
  try {
    return { real: realpathSync(path), stats: statSync(path) };
  } catch {
    return undefined;
  }
}

function entriesOf(folder: string, warn: (warning: string) => void) {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter(({ name }) => !SKIPPED.has(name)).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    warn(`a folder was skipped: ${messageOf(fileError(folder, error))}`);
    return [];
  }
}

/** The folder that a path given by a user stands for. */
export function folderOf(path: string): string {
  try {
    if (statSync(path).isDirectory()) return join(path, ".").replace(/(?<=.)\/$/, "");
  } catch (error) {
    const problem = fileError(path, error);
    throw problem instanceof InputError ? problem : new InputError(`${path}: ${messageOf(error)}`);
  }
  if (isSkillFile(basename(path))) return dirname(path);
  throw new InputError(`${path}: not a skill; give a folder, or the SKILL.md in it`);
}

/** Capitals sort first, so SKILL.md wins over its other spellings. */
export function skillFileIn(folder: string, warn: (warning: string) => void): string | undefined {
  return entriesOf(folder, warn).find((entry) => isSkillFile(entry.name) && !entry.isDirectory())?.name;
}

/** Where a SKILL.md links to another skill's, that skill's folder: its scripts lie there. */
export function linkedSkill(folder: string, file: string): string | undefined {
  const target = follow(join(folder, file));
  if (!target?.stats.isFile() || !isSkillFile(basename(target.real))) return undefined;
  const home = dirname(target.real);
  const isItsSkill = skillFileIn(home, process.emitWarning) === basename(target.real);
  return isItsSkill && home !== realpathSync(folder) ? home : undefined;
}

/** The skills under a folder, by their real paths. */
function skillsUnder(root: string): Map<string, string> {
  const skills = new Map<string, string>();
  const seen = new Set<string>();
  const links = [root];
  const visit = (folder: string): void => {
    const real = realpathSync(folder);
    if (seen.has(real)) return;
    seen.add(real);
    for (const entry of entriesOf(folder, process.emitWarning)) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) visit(path);
      else if (isSkillFile(entry.name)) {
        const home = entry.isSymbolicLink() && linkedSkill(folder, entry.name);
        if (!home || !skills.has(home)) skills.set(home || real, folder);
      } else if (entry.isSymbolicLink()) {
        const target = follow(path);
        if (target?.stats.isDirectory() && !isInside(target.real, real)) links.push(path);
      }
    }
  };
  // Links come last, so that a skill which can be reached both ways goes by its own path.
  for (const link of links) visit(link);
  return skills;
}

/** The folders that hold a SKILL.md, at any depth, sorted, each once. */
export function findSkills(paths: string[]): string[] {
  const skills = new Map<string, string>();
  for (const path of paths) {
    const folder = folderOf(path);
    const found = follow(path)?.stats.isDirectory() ? skillsUnder(folder) : new Map([[realpathSync(folder), folder]]);
    if (found.size === 0) throw new InputError(`${path}: holds no skill; a skill is a folder with a SKILL.md`);
    for (const [real, skill] of found) if (!skills.has(real)) skills.set(real, skill);
  }
  return [...skills.values()].sort();
}

/** The files that may be copied into a sandbox or shown to a model: nothing from outside the folder. */
export function filesOf(folder: string, warn: (warning: string) => void): string[] {
  const root = realpathSync(folder);
  const isOwn = (path: string): boolean => {
    const target = follow(join(root, path));
    if (!target?.stats.isFile() || !isInside(root, target.real)) return false;
    return !relative(root, target.real)
      .split(sep)
      .some((part) => SKIPPED.has(part));
  };
  const list = (prefix: string): string[] =>
    entriesOf(join(folder, prefix), warn).flatMap((entry) => {
      const path = prefix + entry.name;
      if (entry.isDirectory()) return list(`${path}/`);
      if (entry.isFile() || isOwn(path)) return [path];
      const cause = follow(join(root, path)) ? "neither a file nor a link to a file of this skill" : "a broken link";
      warn(`${quote(path)} is left out: it is ${cause}`);
      return [];
    });
  return list("").sort();
}
