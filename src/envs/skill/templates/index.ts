import { blockchain } from "./blockchain.ts";
import { business } from "./business.ts";
import { contentMedia } from "./content-media.ts";
import { dataAi } from "./data-ai.ts";
import { databases } from "./databases.ts";
import { development } from "./development.ts";
import { devops } from "./devops.ts";
import { documentation } from "./documentation.ts";
import { lifestyle } from "./lifestyle.ts";
import { research } from "./research.ts";
import type { Template } from "./template.ts";
import { testingSecurity } from "./testing-security.ts";
import { tools } from "./tools.ts";

export type { Template, TemplateCheck } from "./template.ts";

const CATEGORIES = {
  blockchain,
  business,
  "content-media": contentMedia,
  "data-ai": dataAi,
  databases,
  development,
  devops,
  documentation,
  lifestyle,
  research,
  "testing-security": testingSecurity,
  tools,
};

/** By "category/sub-category". */
export const TEMPLATES: Record<string, Template> = Object.fromEntries(
  Object.entries(CATEGORIES).flatMap(([category, templates]) =>
    Object.entries(templates).map(([name, template]) => [`${category}/${name}`, template]),
  ),
);
