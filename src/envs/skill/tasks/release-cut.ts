import { range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn } from "./define.ts";
import { casesOf, type Drawn, dateOf, linesOf, scriptsOf } from "./parts.ts";

const skill = skillOf(
  "cutting-a-release",
  "How this project numbers, records and tags a release. Use whenever a release is to be cut.",
  `# Cutting a release

## The changes

Take the commits since the last tag. A subject reads \`type(scope): text (#N)\`, with \`!\` before the colon if it breaks
something.

1. A commit \`Revert "SUBJECT"\` cancels the commit with that subject. Neither is a change.
2. Of the others, only the types \`feat\`, \`perf\` and \`fix\` are changes, and none with the scope \`internal\`.
3. Where a commit's body has a line \`Note: TEXT\`, that text replaces the subject's.

## The version

4. If a change breaks something, go to the next major version, \`X.0.0\`. Otherwise go to the next **even** minor version
   above the present one, with patch 0: odd ones are kept for previews.

## The changelog

5. Put the heading \`## VERSION (DATE)\` above the newest release. Under it goes the line in \`NEXT.md\`. Then delete that file.
6. Then come \`### New\` (feat), \`### Faster\` (perf) and \`### Mended\` (fix), in this order. Each has a line
   \`- scope: text [N]\` for each change, the lowest N first. A breaking change's line ends with \` BREAKING\`.

## Commit and tag

7. Make one commit on \`main\`, with the subject \`release: VERSION\`, of \`VERSION\`, \`CHANGELOG.md\` and \`NEXT.md\` only.
8. Put the annotated tag \`vVERSION\` on it, with the message \`COUNT changes\`, such as \`7 changes\`.`,
);

const CASES = ["feat", "perf", "fix", "chore", "internal", "reverted", "noted"] as const;
const HEADINGS = { feat: "New", perf: "Faster", fix: "Mended" };
const VERBS = { feat: ["add", "support"], perf: ["cache", "batch"], fix: ["repair", "validate"], chore: ["tidy"] };
const THINGS = ["retries", "time zones", "empty files", "long names", "proxy settings", "exports", "lookups"];

const INSPECTION = `git symbolic-ref HEAD
git log --format=%s
git diff-tree -r --name-status HEAD^ HEAD
git status --porcelain -- VERSION CHANGELOG.md NEXT.md
git for-each-ref --points-at HEAD --format='%(refname) %(objecttype) %(contents:subject)' refs/tags
git tag --merged HEAD^`;

const FIRST = "feat(cli): start the project (#1)";

/** One import for all the commits: every episode runs this, and a process for each would be slow. */
function setupOf(last: string, commits: string[][]): string {
  const data = (text: string): string => `data ${text.length + 1}\n${text}\n`;
  const stream = commits.map(
    (message, at) => `commit refs/heads/main
committer Agent <agent@example.com> 1767225600 +0000
${data(message.join("\n\n"))}${at === 0 ? `from v${last}\n` : ""}M 644 inline BUILD\n${data(`${at + 2}`)}`,
  );
  return `git init -q -b main --template=
git add .
git commit -qm '${FIRST}'
git tag v${last}
git -c fastimport.unpackLimit=0 fast-import --quiet <<'STREAM'
${stream.join("")}STREAM
git reset -q --hard`;
}

function draw(rng: Rng, level: number): Drawn {
  const [major, minor] = [rng.int(1, 9), 2 * rng.int(0, 9)];
  const [last, date, isMajor] = [`${major}.${minor}.${rng.int(0, 9)}`, dateOf(rng.int(1, 250)), rng.chance(0.3)];
  const version = isMajor ? `${major + 1}.0.0` : `${major}.${minor + 2}.0`;
  const kinds = casesOf(rng, CASES, 4 * level ** 2);
  const numbers = rng.sample(range(1200), kinds.length).map((number) => number + 20);
  const commits: string[][] = [];
  const changes: { type: string; number: number; line: string }[] = [];
  const reverts: string[][] = [];
  for (const [at, kind] of kinds.entries()) {
    const type = kind in VERBS ? (kind as keyof typeof VERBS) : rng.pick(["feat", "fix"] as const);
    const scope = kind === "internal" ? kind : rng.pick(["cli", "sync", "config", "storage", "auth"]);
    const [text, note] = [`${rng.pick(VERBS[type])} ${rng.pick(THINGS)}`, `handle ${rng.pick(THINGS)} as documented`];
    // What is reverted or internal breaks nothing, whatever it says.
    const isBreaking = kind === "reverted" || kind === "internal" || (isMajor && at === kinds.indexOf("feat"));
    const [number, mark] = [numbers[at], isBreaking ? " BREAKING" : ""];
    const subject = `${type}(${scope})${isBreaking ? "!" : ""}: ${text} (#${number})`;
    commits.push(kind === "noted" ? [subject, `Found in review.\nNote: ${note}`] : [subject]);
    if (rng.chance(0.5)) commits.push(...reverts.splice(0));
    if (kind === "reverted") reverts.push([`Revert "${subject}"`]);
    else if (kind !== "chore" && kind !== "internal")
      changes.push({ type, number, line: `- ${scope}: ${kind === "noted" ? note : text} [${number}]${mark}` });
  }
  commits.push(...reverts);
  changes.sort((a, b) => a.number - b.number);
  const [highlight, history] = [
    `This release is mostly about ${rng.pick(THINGS)}.`,
    "Earlier changes were not recorded.",
  ];
  const lastHeading = `${last} (${dateOf(-rng.int(1, 200))})`;
  return {
    instruction: `Cut the next release of the project in this repository. \`PLAN.md\` has its date.

Put the new version in \`VERSION\`, add the release to \`CHANGELOG.md\`, commit, and tag the commit. Keep the history and the older entries as they are.`,
    files: {
      "PLAN.md": `Release date: ${date}\n`,
      VERSION: `${last}\n`,
      "CHANGELOG.md": `# Changelog\n\n## ${lastHeading}\n\n${history}\n`,
      "NEXT.md": `${highlight}\n`,
    },
    setup: setupOf(last, commits),
    edits: ["VERSION", "CHANGELOG.md", "NEXT.md"],
    checks: [
      { type: "file", path: "VERSION", equals: version },
      { type: "file", path: "NEXT.md", absent: true },
      {
        type: "sections",
        path: "CHANGELOG.md",
        sections: [
          { heading: "Changelog", lines: [] },
          { heading: `${version} (${date})`, lines: [highlight] },
          ...Object.entries(HEADINGS).map(([kind, heading]) => ({
            heading,
            lines: changes.filter(({ type }) => type === kind).map(({ line }) => line),
          })),
          { heading: lastHeading, lines: [history] },
        ],
      },
      {
        type: "command",
        run: INSPECTION,
        output: linesOf([
          "refs/heads/main",
          `release: ${version}`,
          ...commits.map(([subject]) => subject).reverse(),
          FIRST,
          "M\tCHANGELOG.md\nD\tNEXT.md\nM\tVERSION",
          `refs/tags/v${version} tag ${changes.length} changes`,
          `v${last}`,
        ]),
      },
    ],
  };
}

export default builtIn({
  name: "release-cut",
  summary: "Cut a release in a git repository: the version, the changelog, a commit and a tag",
  category: "devops/git-workflows",
  skill,
  ...scriptsOf(String.raw`
import os, re, subprocess
from pathlib import Path

git = lambda *words: subprocess.check_output(["git", *words], text=True)
last = Path("VERSION").read_text().strip()
messages = git("log", "-z", "--format=%B", f"v{last}..").split("\0")[:-1]
subjects = [message.split("\n")[0] for message in messages]
changes = []
for subject, message in zip(subjects, messages):
    found = re.fullmatch(r"(feat|perf|fix)\((\w+)\)(!?): (.*) \(#(\d+)\)", subject)
    if not found or (rule("reverts") and f'Revert "{subject}"' in subjects) or (rule("internal") and found[2] == "internal"):
        continue
    note = rule("notes") and re.search(r"^Note: (.*)", message, re.M)
    changes.append((int(found[5]), found[1], found[2], note[1] if note else found[4], found[3] and " BREAKING"))
major, minor, _ = map(int, last.split("."))
version = f"{major + 1}.0.0" if any(change[4] for change in changes) else f"{major}.{minor + 2 - minor % 2}.0"
date = re.search(r"Release date: (\S+)", Path("PLAN.md").read_text())[1]
entry = f"## {version} ({date})\n\n"
if rule("highlight"):
    entry += Path("NEXT.md").read_text() + "\n"
    os.remove("NEXT.md")
for kind, heading in zip(["feat", "perf", "fix"], ["New", "Faster", "Mended"] if rule("headings") else ["Added", "Changed", "Fixed"]):
    lines = [f"- {scope}: {text} [{number}]{mark}\n" for number, of, scope, text, mark in sorted(changes) if of == kind]
    entry += f"### {heading}\n\n{''.join(lines)}\n"
Path("CHANGELOG.md").write_text(Path("CHANGELOG.md").read_text().replace("## ", entry + "## ", 1))
Path("VERSION").write_text(version + "\n")
git("commit", "-qam", f"release: {version}")
git("tag", "-a", f"v{version}", "-m", f"{len(changes)} changes" if rule("tag") else version)`),
  draw,
});
