/** What a task of one sub-category looks like: the builder's brief to a model, and a person's scaffold. */
export interface Template {
  /** Words by which a skill is filed here, split by spaces. */
  keywords: string;
  /** The work, and where a skill's procedure decides its result. */
  blueprint: string;
  /** Relative path, and what that input file holds. */
  inputs: Record<string, string>;
  /** Relative path of each deliverable or file to be edited, and what it must hold. */
  layout: Record<string, string>;
  /** Only bash, python3 (with its standard library) and git. There is no network. */
  runtime: string[];
  checks: TemplateCheck[];
  /** What an author must hold to, and the shortcuts that the checks must refuse. */
  constraints: string[];
}

export interface TemplateCheck {
  /**
   * file: exact text, or words that must or must not occur. sections: Markdown headings and their content.
   * json: a value or a schema. table: CSV rows. command: the output of a command on the final workspace, perhaps with
   * hidden inputs. unchanged: the inputs that are not in the layout are as they were.
   */
  type: "file" | "sections" | "json" | "table" | "command" | "unchanged";
  /** The deliverable that is checked. */
  path?: string;
  verifies: string;
}

type Deliverable = [holds: string, check: Exclude<TemplateCheck["type"], "unchanged">, verifies: string];

interface Draft extends Pick<Template, "keywords" | "blueprint" | "inputs" | "constraints"> {
  deliver: Record<string, Deliverable>;
  runtime?: string[];
}

/** Each deliverable is written together with its check, so that none can go unchecked. */
export function template({ deliver, runtime = ["bash", "python3"], ...rest }: Draft): Template {
  const deliverables = Object.entries(deliver);
  const kept = Object.keys(rest.inputs).filter((path) => !(path in deliver));
  return {
    ...rest,
    layout: Object.fromEntries(deliverables.map(([path, [holds]]) => [path, holds])),
    runtime,
    checks: [
      ...deliverables.map(([path, [, type, verifies]]) => ({ type, path, verifies })),
      { type: "unchanged", verifies: `These inputs are as they were: ${kept.join(", ")}` },
    ],
  };
}
