import { posix } from "node:path";
import { expect, test } from "vitest";
import { classify } from "../../src/envs/skill/cards/classify.ts";
import { TEMPLATES } from "../../src/envs/skill/templates/index.ts";

const TAXONOMY = {
  blockchain: "defi smart-contracts web3-tools",
  business:
    "business-apps ecommerce finance-investment health-fitness payment project-management real-estate-legal sales-marketing",
  "content-media": "content-creation design documents media",
  "data-ai": "data-analysis data-engineering llm-ai machine-learning",
  databases: "database-tools nosql-databases sql-databases",
  development:
    "architecture-patterns backend cms-platforms ecommerce-development framework-internals frontend full-stack gaming mobile package-distribution scripting",
  devops: "cicd cloud containers git-workflows monitoring",
  documentation: "education knowledge-base technical-docs",
  lifestyle: "arts-crafts culinary-arts divination-mysticism literature-writing philosophy-ethics wellness-health",
  research: "academic astronomy-physics bioinformatics computational-chemistry lab-tools scientific-computing",
  "testing-security": "code-quality security testing",
  tools: "automation-tools cli-tools debugging domain-utilities ide-plugins productivity-tools system-admin",
};

test("there is a template for each of SkillGym's 63 sub-categories in 12 categories", () => {
  const names = Object.entries(TAXONOMY).flatMap(([top, subs]) => subs.split(" ").map((sub) => `${top}/${sub}`));
  expect([Object.keys(TAXONOMY).length, names.length]).toEqual([12, 63]);
  expect(Object.keys(TEMPLATES)).toEqual(names);
});

test("templates are plain data, and share no blueprint or constraint", () => {
  expect(JSON.parse(JSON.stringify(TEMPLATES))).toStrictEqual(TEMPLATES);
  const texts = Object.values(TEMPLATES).flatMap(({ blueprint, constraints }) => [blueprint, ...constraints]);
  expect(new Set(texts).size).toBe(texts.length);
});

test.each(Object.entries(TEMPLATES))("%s can be checked offline", (name, template) => {
  const { inputs, layout, checks, runtime, constraints, keywords } = template;
  const deliverables = Object.keys(layout);
  expect(deliverables.length).toBeGreaterThan(1);
  expect(checks.filter(({ type }) => type !== "unchanged").map(({ path }) => path)).toEqual(deliverables);
  for (const { type, path } of checks) {
    if (type === "json") expect(path).toMatch(/\.json$/);
    if (type === "table") expect(path).toMatch(/\.csv$/);
    if (type === "sections") expect(path).toMatch(/\.md$/);
  }
  expect(Object.keys(inputs).filter((path) => !deliverables.includes(path))).not.toEqual([]);
  expect(checks.filter(({ type }) => type === "unchanged")).toHaveLength(1);
  for (const path of [...Object.keys(inputs), ...deliverables])
    expect(posix.resolve("/app", path)).toBe(`/app/${path}`);
  expect(["bash", "python3", "git"]).toEqual(expect.arrayContaining(runtime));
  expect(constraints.join(" ")).toContain("Refuse");
  expect(classify({ name: "", description: keywords, body: "" })).toBe(name);
});
