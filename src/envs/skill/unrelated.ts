import type { Job, Skill } from "./job.ts";

export const skillOf = (name: string, description: string, body: string, files: Skill["files"] = {}): Skill => ({
  name,
  description,
  files: {
    "SKILL.md": `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${body.trim()}\n`,
    ...files,
  },
});

/** Two subjects, so that one is always beside the point. */
const SPARES: [subject: RegExp, skill: Skill][] = [
  [
    /\bbells?\b|ringing/i,
    skillOf(
      "tower-bell-rota",
      "How the tower assigns ringers to bells. Use when drawing up or checking a ringing rota.",
      `# Tower bell rota

1. List who is present, with the heaviest bell that each has been signed off on.
2. Fill the tenor first, then the treble, then the others from heavy to light.
3. A learner rings only with a signed-off ringer standing behind, who then takes no bell.
4. Nobody rings the tenor in two touches in a row.
5. With fewer than six ringers, use the lightest bells and note it at the top of the rota.`,
    ),
  ],
  [
    /\bkilns?\b|pottery/i,
    skillOf(
      "kiln-loading",
      "How the studio loads its kiln. Use when planning a firing.",
      `# Kiln loading

1. Sort the pieces by height, and give each shelf pieces of one height.
2. Put the tallest shelf on top, and keep two fingers between a piece and the wall.
3. Glazed pieces never touch. Unglazed ones may be stacked rim to rim.
4. Put a test cone on the bottom, middle and top shelves.`,
    ),
  ],
];

/** A skill of the usual form that is of no use for the job. */
function unrelatedTo({ instruction, skills }: Job): Skill {
  const about = [instruction, ...skills.map(({ description }) => description)].join("\n");
  return (SPARES.find(([subject]) => !subject.test(about)) ?? SPARES[0])[1];
}

export function offeredSkills(job: Job): Skill[] {
  if (job.offered === "unrelated") return [unrelatedTo(job)];
  return job.offered === "without" ? [] : job.skills;
}
