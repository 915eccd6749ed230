import type { Rng } from "../../../core/rng.ts";
import { type WorkspaceEnvironment, workspaceEnvironment } from "../environment.ts";
import type { Check, Job, Skill } from "../job.ts";

export interface BuiltIn {
  /** After "skill/". */
  name: string;
  summary: string;
  /** One of the 63 sub-categories. */
  category: string;
  skill: Skill;
  /** A script that works the answer out from the inputs, and so checks the generator's own. */
  solution: string;
  /** The same work by a capable hand that has not read the skill. It must fail on every seed. */
  unskilled: string;
  /** `edits` names the inputs that the policy may change. */
  draw(rng: Rng, level: number): Pick<Job, "instruction" | "files" | "setup"> & { checks: Check[]; edits?: string[] };
}

const LEVELS = 3;

/** A script in Python, as a command. */
export const python = (source: string): string => `python3 -I - <<'PYTHON'\n${source.trim()}\nPYTHON`;

export function builtIn({ name, summary, category, skill, solution, unskilled, draw }: BuiltIn): WorkspaceEnvironment {
  return workspaceEnvironment<Job>({
    name: `skill/${name}`,
    summary,
    levels: LEVELS,
    async draw({ rng, level }) {
      const { checks, edits: except, ...drawn } = draw(rng, level);
      const all: Check[] = [{ type: "unchanged", ...(except && { except }) }, ...checks];
      return {
        job: { ...drawn, skills: [skill], solution, shortcuts: { unskilled }, checks: all },
        tags: { category },
      };
    },
  });
}
