import { quote } from "../../core/errors.ts";
import type { Message } from "../../core/messages.ts";
import { type Line, lengthOf, overlaps } from "./lines.ts";
import type { Excerpt, Selection } from "./medium.ts";
import type { Refusal } from "./reply.ts";

/** The same source, element and wording always give the same prompt, by which `files:` knows a request again. */

const systemPrompt = (
  medium: string,
): string => `You make one small edit to a teaching ${medium}, and see excerpts of its source.
Answer with a unified diff in one code fence, and nothing else:

\`\`\`diff
@@
-a whole line, copied exactly
+the line that replaces it
\`\`\`

- Change as few lines as will do, and leave everything else working.
- Start each hunk with "@@". Write no file names or line numbers.
- Add context lines (with a space in front) only to insert after a line, or where a removed line is shown twice.
- A long line is shown as several. Treat each as a line.
- Lines in double square brackets are not in the source. A hunk cannot reach across "[[...]]".
- If you need source that is not shown, answer only: FIND some text that it contains`;

/** Longer than this, a line is data, such as a picture. */
const LONGEST_LINE = 4000;
const FOUND_CHARACTERS = 6000;
const AROUND_A_FIND = 400;

export class Prompt {
  /** The lines that the model has seen. */
  readonly shown = new Set<Line>();
  readonly messages: Message[];

  constructor(
    readonly source: string,
    readonly lines: Line[],
    { excerpts, notes }: Selection,
    { medium, say }: { medium: string; say: string },
  ) {
    const content = [this.#show(excerpts), ...notes, `The change to make: ${say}`].join("\n\n").toWellFormed();
    this.messages = [
      { role: "system", content: systemPrompt(medium) },
      { role: "user", content },
    ];
  }

  #show(excerpts: Excerpt[]): string {
    const text: string[] = [];
    let last: { index: number; label?: string } = { index: -1 };
    for (const [index, line] of this.lines.entries()) {
      const label = excerpts.find((excerpt) => overlaps(excerpt, line))?.label;
      if (label === undefined) continue;
      const between = this.lines.slice(last.index + 1, index);
      const isAfterGap = between.some((each) => each.text.trim() !== "");
      text.push(...(isAfterGap ? ["[[...]]"] : between.slice(0, 1).map(() => "")));
      if (label !== last.label) text.push(`[[${label}]]`);
      const isData = lengthOf(line) > LONGEST_LINE;
      text.push(isData ? `[[a line of ${lengthOf(line)} characters: ${quote(line.text, 60)}]]` : line.text);
      this.shown.add(line);
      last = { index, label };
    }
    return text.join("\n");
  }

  #find(wanted: string): string {
    const found: Excerpt[] = [];
    const most = FOUND_CHARACTERS / (2 * AROUND_A_FIND);
    for (let at = this.source.indexOf(wanted); at >= 0 && found.length < most; ) {
      found.push({ start: at - AROUND_A_FIND, end: at + wanted.length + AROUND_A_FIND, label: "found" });
      at = this.source.indexOf(wanted, at + wanted.length + AROUND_A_FIND);
    }
    return found.length > 0 ? this.#show(found).toWellFormed() : `The source does not contain ${quote(wanted, 200)}.`;
  }

  /** Tells the model what became of its reply. */
  answer(reply: string, { wanted, message }: Refusal): void {
    const content =
      wanted === undefined
        ? `That was refused, and the source is as it was: ${message}. Write the whole diff again.`
        : this.#find(wanted);
    const said = reply.slice(0, 2 * FOUND_CHARACTERS).toWellFormed();
    this.messages.push({ role: "assistant", content: said.trim() ? said : "(nothing)" }, { role: "user", content });
  }
}
