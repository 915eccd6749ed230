import { HELD_OUT } from "../../envs/courseware/briefs/held-out.ts";

/** Words between single spaces, so that case, punctuation and plurals make no difference. Each Han character is one. */
const inWords = (text: string): string =>
  ` ${text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{sc=Han}/gu, " $& ")} `
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .replace(/(?<=\p{L}{4})[es]{1,4} /gu, " ");

/** What a page calls itself: its title and its first heading, which may have tags inside. */
export const headingsOf = (page: string): string =>
  ["title", "h1"]
    .map((tag) => new RegExp(`<${tag}(?:\\s[^<>]{0,500})?>([^]{0,1000}?)</${tag}`, "i").exec(page)?.[1] ?? "")
    .map((heading) => heading.replace(/<[^<>]*>/g, " "))
    .join("\n");

/** Gives the name by which a text mentions a topic of the eval split, or one of `more`. */
export function topicFinder(more: readonly string[] = []): (text: string) => string | undefined {
  const builtIn = Object.values(HELD_OUT).flatMap((topics) =>
    topics.flatMap(({ title, names }) => `${title}|${names}`.split("|")),
  );
  const names = [...builtIn, ...more].map((name) => ({ name, words: inWords(name) }));
  return (text) => {
    const said = inWords(text);
    return names.find(({ words }) => words !== " " && said.includes(words))?.name;
  };
}
