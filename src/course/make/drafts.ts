import { ContextLimitError } from "../../core/errors.ts";
import { addUsage, type Message, type Reply, say, type Usage } from "../../core/messages.ts";
import type { Model } from "../../core/model.ts";
import { PAGE_CONTRACT } from "../../envs/courseware/briefs/prompts.ts";
import { findPage } from "../../envs/courseware/page/evidence.ts";
import { parseSlide } from "../../envs/courseware/slide/parse.ts";
import { withKind } from "../kind.ts";
import { applyDecisions, CHANGE_RULES, describeParts, readDecisions } from "../scaffold/changes.ts";
import { joinPage, splitPage } from "../scaffold/split.ts";
import type { Assessment } from "./assess.ts";
import type { Brief } from "./brief.ts";
import { describeBrief, describeFaults } from "./prompt.ts";

/** The two ways to one draft: writing it whole, and editing a page part by part. */

export type Failure = "cut-off" | "malformed" | "too-long" | "declined" | "gated";

export interface Draft extends Assessment {
  /** There is none of a reply that was cut off or malformed. */
  artifact?: string;
  failure?: Failure;
  /** Of an edit: the parts that changed, and those whose change could not be applied. */
  parts?: { changed: string[]; failed: string[] };
}

export interface Studio {
  brief: Brief;
  prompt: Message[];
  model: Model;
  /** What the model spends is added to it. */
  usage: Usage;
  score(artifact: string): Promise<Assessment>;
  signal?: AbortSignal;
}

const failed = (failure: Failure, fault: string): Draft => ({ failure, reward: 0, trace: {}, faults: [fault] });

async function ask({ model, usage, signal }: Studio, messages: Message[], key: string): Promise<Reply | Draft> {
  try {
    const reply = await model.complete({ messages, tools: [], key, signal });
    addUsage(usage, reply.usage);
    return reply.truncated ? failed("cut-off", "the reply was cut off at the token limit (--max-tokens)") : reply;
  } catch (error) {
    if (error instanceof ContextLimitError) return failed("too-long", "the request does not fit the model's window");
    throw error;
  }
}

async function scored({ brief, score }: Studio, content: string): Promise<Draft> {
  const artifact = brief.kind === "slide" ? content : withKind(content, brief.kind);
  const assessment = await score(artifact);
  return { ...assessment, artifact, failure: assessment.reward === 0 ? "gated" : undefined };
}

/** With `earlier`, its faults are sent back. */
export async function write(studio: Studio, key: string, earlier?: Draft): Promise<Draft> {
  const repair: Message[] = earlier
    ? [
        say(earlier.artifact ?? "(a reply that could not be read)"),
        {
          role: "user",
          content: `${describeFaults(earlier.faults)}\nMend them, and reply with the whole of it again.`,
        },
      ]
    : [];
  const reply = await ask(studio, [...studio.prompt, ...repair], key);
  if ("faults" in reply) return reply;
  if (studio.brief.kind === "slide") {
    const parsed = parseSlide(reply.content);
    if (!parsed.slide) return failed("malformed", parsed.problem);
    return scored(studio, `${JSON.stringify(parsed.slide, null, 2)}\n`);
  }
  const page = findPage(reply.content);
  if (page) return scored(studio, `${page}\n`);
  return /<html/i.test(reply.content)
    ? failed("cut-off", "the page does not reach </html>")
    : failed("malformed", "the reply holds no HTML document");
}

const isLeft = (fault: string, name: string): boolean => fault.startsWith(`the part ${name} `);

/**
 * A MODIFY that fails is asked for again as a REPLACE. If that fails too, the part is kept. With `earlier`, whose
 * artifact `page` is, its faults are sent back.
 */
export async function edit(studio: Studio, key: string, page: string, earlier?: Draft): Promise<Draft> {
  const original = splitPage(page);
  const { faults = [], parts = { changed: [], failed: [] } } = earlier ?? {};
  const wanted = [describeBrief(studio.brief), ...(faults.length > 0 ? [describeFaults(faults)] : [])].join("\n");
  const messages: Message[] = [
    { role: "system", content: `${PAGE_CONTRACT.replace(/ Reply with.*/, "")}\n\n${CHANGE_RULES}` },
    { role: "user", content: `${describeParts(original)}\n@@ BRIEF\n${wanted}` },
  ];
  const reply = await ask(studio, messages, key);
  if ("faults" in reply) return reply;
  const decisions = readDecisions(reply.content);
  if (decisions === "scratch") return failed("declined", "the model found the page of no use as a start");
  if (!decisions) return failed("malformed", 'the reply does not end with "@@ END"');
  let { pieces, refused } = applyDecisions(original, decisions);
  if (refused.size > 0) {
    const reasons = [...refused].map(([name, reason]) => `- ${name}: ${reason}`).join("\n");
    const content = `These parts are as they were, and all others are done:\n${reasons}\nREPLACE them whole.`;
    const second = await ask(studio, [...messages, say(reply.content), { role: "user", content }], key);
    const replacements = "faults" in second ? undefined : readDecisions(second.content);
    if (Array.isArray(replacements)) {
      const rebuilt = applyDecisions(pieces, replacements);
      // To say no more of a part does not mend it.
      const unmended = [...refused].filter(([part]) =>
        pieces.some(({ name, text }, index) => name === part && text === rebuilt.pieces[index].text),
      );
      [pieces, refused] = [rebuilt.pieces, new Map([...unmended, ...rebuilt.refused])];
    }
  }
  const changed = pieces.flatMap(({ name, text }, index) => (name && text !== original[index].text ? name : []));
  if (changed.length === 0 && refused.size > 0) return failed("malformed", "none of its changes could be applied");
  const draft = await scored(studio, joinPage(pieces));
  // The page may run, and still hold the old topic there.
  const left = [...refused].map(([name, reason]) => `the part ${name} could not be changed: ${reason}`);
  const stillFailed = parts.failed.filter(
    (part) => !refused.has(part) && !changed.includes(part) && original.some(({ name }) => name === part),
  );
  const stillLeft = faults.filter((fault) => stillFailed.some((name) => isLeft(fault, name)));
  return {
    ...draft,
    faults: [...draft.faults, ...left, ...stillLeft],
    parts: { changed: [...new Set([...parts.changed, ...changed])], failed: [...refused.keys(), ...stillFailed] },
  };
}
