import type { Template } from "./template.ts";
import { tools } from "./tools.ts";

export type { Template, TemplateCheck } from "./template.ts";

const CATEGORIES = { tools };

/** By "category/sub-category". */
export const TEMPLATES: Record<string, Template> = Object.fromEntries(
  Object.entries(CATEGORIES).flatMap(([category, templates]) =>
    Object.entries(templates).map(([name, template]) => [`${category}/${name}`, template]),
  ),
);
