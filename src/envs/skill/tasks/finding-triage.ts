import { range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import type { JsonShape } from "../job.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn } from "./define.ts";
import { ascending, casesOf, csvOf, type Drawn, dateOf, jsonOf, type Row, scriptsOf } from "./parts.ts";

const skill = skillOf(
  "vulnerability-triage",
  "The security team's policy for merging, ranking and dating scanner findings. Use for any vulnerability triage.",
  `# Vulnerability triage

1. **Merge.** Scanners name an advisory by its id or by its alias. Findings of one advisory on one service are one
   issue, under the advisory's id. It has the highest of their scores, and the earliest of their dates.
2. **Fixed.** Dismiss an issue as \`fixed\` if the service's version of the package is at least \`fixed_in\`. Compare versions
   number by number: 1.10.0 is after 1.9.0.
3. **Waived.** Otherwise dismiss it as \`waived\` if it has a waiver that ends 7 days or more after the day of the triage.
   One that ends sooner is as good as over. No waiver holds for an advisory that is exploited.
4. **Risk.** Start from the score. Add 1.5 if the service is \`public\`, and 2 if the advisory is exploited. Take off 3 if
   the package's scope is \`dev\`. There is no upper or lower limit.
5. **Priority.** The due date is so many calendar days after the issue's date, even if that is past:

   | Risk | Priority | Days |
   |---|---|---|
   | 9 or more | P1 | 3 |
   | 6 to under 9 | P2 | 21 |
   | under 6 | P3 | 75 |

6. **Order.** Sort the queue by due date, then by advisory, and the dismissed by advisory. Break ties by service.`,
);

const CASES = ["public", "merged", "fixed", "waived", "ending", "exploited", "dev", "borderline"] as const;

const listOf = (properties: Record<string, JsonShape>): JsonShape => ({
  type: "array",
  items: { type: "object", properties, required: Object.keys(properties), additionalProperties: false },
});
const TEXT: JsonShape = { type: "string" };
const SCHEMA: JsonShape = {
  type: "object",
  required: ["queue", "dismissed"],
  additionalProperties: false,
  properties: {
    queue: listOf({
      advisory: TEXT,
      service: TEXT,
      risk: { type: "number" },
      priority: { enum: ["P1", "P2", "P3"] },
      due: TEXT,
    }),
    dismissed: listOf({ advisory: TEXT, service: TEXT, reason: { enum: ["fixed", "waived"] } }),
  },
};

function draw(rng: Rng, level: number): Drawn {
  const today = rng.int(40, 250);
  const services = rng.sample(["checkout", "search", "mailer", "reports", "gateway", "uploads", "billing"], 3 + level);
  const isPublic = (service: string): boolean => services.indexOf(service) % 2 === 0;
  const kinds = casesOf(rng, CASES, 5 * level ** 2);
  const numbers = rng.sample(range(9000), kinds.length);
  const [advisories, packages, findings, waivers]: Row[][] = [[], [], [], []];
  const queue: { advisory: string; service: string; risk: number; priority: string; due: string }[] = [];
  const dismissed: { advisory: string; service: string; reason: string }[] = [];
  for (const [at, kind] of kinds.entries()) {
    const [advisory, alias, major] = [`ADV-${1000 + numbers[at]}`, `SCAN-${rng.int(10, 99)}${at + 10}`, rng.int(1, 6)];
    const name = `${rng.pick(["yaml", "zip", "http", "image", "token"])}-kit${at + 1}`;
    const [early, late] = [`${major}.${rng.int(2, 9)}.${rng.int(0, 9)}`, `${major}.${rng.int(10, 19)}.0`];
    advisories.push([advisory, alias, name, kind === "fixed" ? early : late, kind === "exploited" ? "yes" : "no"]);
    // Two neighbours: one is public, and the other is not.
    const start = rng.int(0, services.length - 2);
    for (const service of services.slice(start, start + (kind === "public" ? 2 : rng.int(1, 2)))) {
      packages.push([
        service,
        name,
        kind === "fixed" ? rng.pick([early, late, late]) : early,
        kind === "dev" ? "dev" : "runtime",
      ]);
      // In tenths.
      const shift = 15 * Number(isPublic(service)) + ({ exploited: 20, dev: -30 }[kind as string] ?? 0);
      const [score, day] = [
        kind === "borderline" ? rng.pick([60, 90]) - shift : rng.int(40, 98),
        today - rng.int(5, 30),
      ];
      findings.push([
        rng.pick([advisory, alias]),
        service,
        (score / 10).toFixed(1),
        dateOf(day + (kind === "merged" ? 4 : 0)),
      ]);
      if (kind === "merged") findings.push([alias, service, ((score - rng.int(5, 20)) / 10).toFixed(1), dateOf(day)]);
      const lasts = { waived: rng.pick([7, 30]), ending: rng.int(0, 6), exploited: 60 }[kind as string];
      if (lasts !== undefined) waivers.push([advisory, service, dateOf(today + lasts)]);
      const risk = score + shift;
      const [priority, days] = risk >= 90 ? ["P1", 3] : risk >= 60 ? ["P2", 21] : ["P3", 75];
      if (kind === "fixed" || kind === "waived") dismissed.push({ advisory, service, reason: kind });
      else queue.push({ advisory, service, risk: risk / 10, priority, due: dateOf(day + days) });
    }
  }
  const byName = (a: { advisory: string; service: string }, b: typeof a): number =>
    ascending(a.advisory, b.advisory) || ascending(a.service, b.service);
  queue.sort((a, b) => ascending(a.due, b.due) || byName(a, b));
  const exposure = Object.fromEntries(services.map((service) => [service, isPublic(service) ? "public" : "internal"]));
  return {
    instruction: `Triage the scanners' findings in \`findings.csv\`. \`estate.json\` has today's date and our services, \`packages.csv\` what they run today, \`advisories.csv\` what is known of each flaw, and \`waivers.csv\` the accepted risks.

Write \`triage.json\`, with the queue of work and what was dismissed. It must fit \`triage.schema.json\`. Write dates as YYYY-MM-DD. Leave the inputs as they are.`,
    files: {
      "findings.csv": csvOf("advisory,service,score,found", rng.shuffle(findings)),
      "estate.json": jsonOf({ today: dateOf(today), services: exposure }),
      "packages.csv": csvOf("service,package,version,scope", rng.shuffle(packages)),
      "advisories.csv": csvOf("id,alias,package,fixed_in,exploited", advisories),
      "waivers.csv": csvOf("advisory,service,ends", waivers),
      "triage.schema.json": jsonOf(SCHEMA),
    },
    checks: [
      {
        type: "json",
        path: "triage.json",
        schema: SCHEMA,
        equals: { queue, dismissed: dismissed.sort(byName) },
        tolerance: 0.001,
      },
    ],
  };
}

export default builtIn({
  name: "finding-triage",
  summary: "Merge, dismiss and rank the findings of vulnerability scanners",
  category: "testing-security/security",
  skill,
  ...scriptsOf(`
import collections, csv, json
from datetime import date, timedelta

read = lambda name: list(csv.DictReader(open(f"{name}.csv")))
later = lambda day, days: str(date.fromisoformat(day) + timedelta(days))
numbers = lambda version: [int(part) for part in version.split(".")]
estate = json.load(open("estate.json"))
advisories = {row[key]: row for row in read("advisories") for key in ["id", "alias"]}
packages = {(row["service"], row["package"]): row for row in read("packages")}
waivers = {(row["advisory"], row["service"]): row["ends"] for row in read("waivers")}
issues, queue, dismissed = collections.defaultdict(list), [], []
for finding in read("findings"):
    issues[advisories[finding["advisory"]]["id"], finding["service"]].append(finding)
for (name, service), findings in sorted(issues.items()):
    advisory, issue = advisories[name], dict(advisory=name, service=service)
    package, is_exploited = packages[service, advisory["package"]], advisory["exploited"] == "yes"
    is_waived = waivers.get((name, service), "") >= later(estate["today"], 7 * rule("ending waivers"))
    if numbers(package["version"]) >= numbers(advisory["fixed_in"]):
        dismissed.append(issue | dict(reason="fixed"))
    elif is_waived and not (is_exploited and rule("exploited")):
        dismissed.append(issue | dict(reason="waived"))
    else:
        worst = max(findings, key=lambda finding: float(finding["score"]))
        risk = float(worst["score"]) + 1.5 * (estate["services"][service] == "public" and rule("public"))
        risk = round(risk + 2 * (is_exploited and rule("exploited")) - 3 * (package["scope"] == "dev" and rule("dev")), 1)
        rank = (risk < 9) + (risk < 6)
        found = min(finding["found"] for finding in findings) if rule("earliest") else worst["found"]
        due = later(found, ([3, 21, 75] if rule("days") else [7, 30, 90])[rank])
        queue.append(issue | dict(risk=risk, priority=f"P{rank + 1}", due=due))
with open("triage.json", "w") as file:
    json.dump(dict(queue=sorted(queue, key=lambda issue: issue["due"]), dismissed=dismissed), file, indent=1)`),
  draw,
});
