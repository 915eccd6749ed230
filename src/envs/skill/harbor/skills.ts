/** Takes the skills out of an image, so that they are mounted at run time and can be left out. */

import { posix } from "node:path";
import { shellWord } from "../../../sandbox/shell.ts";
import { isWithin, type Tree } from "../../../sandbox/tree.ts";
import { splitFrontMatter } from "../cards/front-matter.ts";
import { SKILLS, type Skill } from "../job.ts";
import { filesIn, type Warn } from "./folder.ts";

/** The names of the skills, by the folders where the image has them. */
export type Homes = Map<string, string>;

const skillFiles = (tree: Tree): { home: string; text: string }[] =>
  [...tree].flatMap(([path, entry]) =>
    entry.type === "file" && /\/skill\.md$/i.test(path) ? { home: posix.dirname(path), text: `${entry.bytes}` } : [],
  );

/** A skill lies in `skillsFolder`, or is a copy of one in environment/skills, by whatever line it was made. */
export function takeSkills(
  tree: Tree,
  context: Tree,
  skillsFolder: string,
  warn: Warn,
): { skills: Skill[]; homes: Homes } {
  const shipped = skillFiles(context).filter(({ home }) => isWithin(home, "/skills"));
  const found = skillFiles(tree).filter(
    ({ home, text }) =>
      isWithin(home, skillsFolder) || isWithin(home, SKILLS) || shipped.some((each) => each.text === text),
  );
  const skills = new Map<string, Skill>();
  const homes: Homes = new Map();
  for (const { home, text } of found) {
    if (found.some((outer) => home.startsWith(`${outer.home}/`))) continue;
    if (!skills.has(text)) {
      let name =
        posix
          .basename(home)
          .toLowerCase()
          .match(/[a-z0-9]+/g)
          ?.join("-") ?? "skill";
      while ([...skills.values()].some((other) => other.name === name)) name += "-2";
      const { description } = splitFrontMatter(text, (warning) => warn(`the skill ${name}: ${warning}`)).fields ?? {};
      const files = Object.entries(filesIn(tree, home)).map(([path, file]) => [
        path.replace(/^skill\.md$/i, "SKILL.md"),
        file,
      ]);
      skills.set(text, {
        name,
        description: typeof description === "string" ? description.trim() : name,
        files: Object.fromEntries(files),
      });
    }
    homes.set(home, (skills.get(text) as Skill).name);
  }
  for (const path of tree.keys()) if ([...homes.keys()].some((home) => isWithin(path, home))) tree.delete(path);
  return { skills: [...skills.values()], homes };
}

/**
 * A setup that puts each mounted skill back where `texts` look for it. It copies, since a link out of the workspace
 * would not reach the verifier.
 */
export function restoring(homes: Homes, texts: string, folders: readonly string[]): string {
  const isWanted = (home: string): boolean =>
    [...folders, SKILLS].some((folder) => home.startsWith(`${folder}/`)) &&
    texts.includes(/\/\.[^/]+\/[^/]+$/.exec(posix.dirname(home))?.[0].slice(1) ?? posix.dirname(home));
  return [...homes]
    .filter(([home, name]) => home !== `${SKILLS}/${name}` && isWanted(home))
    .map(([home, name]) => {
      const [from, to] = [`${SKILLS}/${name}`, shellWord(home)];
      return `if [ -d ${from} ]; then mkdir -p ${to}; cp -R ${from}/. ${to}; fi`;
    })
    .join("\n");
}
