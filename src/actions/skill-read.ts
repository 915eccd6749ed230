import type { Card } from "../envs/skill/cards/card.ts";

export type SkillSummary = Pick<Card, "path" | "name" | "description" | "category" | "warnings">;

/** Finds the skills under some folders, reads them and files each under a sub-category. */
export async function* readSkills({ paths }: { paths: string[] }): AsyncGenerator<SkillSummary> {
  const { findSkills, readCard } = await import("../envs/skill/cards/card.ts");
  for (const folder of findSkills(paths)) {
    const { path, name, description, category, warnings } = await readCard(folder);
    yield { path, name, description, category, warnings };
  }
}
