/**
 * Plays a family through a written skin. The skin's code only translates: it is given what the player may know, and
 * its moves go through the family's own rules, so it can neither see a hidden figure nor touch the reward.
 */

import { z } from "zod";
import type { Policy, TaskContent } from "../../../core/environment.ts";
import { quote } from "../../../core/errors.ts";
import { lookup } from "../../../core/lists.ts";
import { type AssistantMessage, type Message, say } from "../../../core/messages.ts";
import { describeIssue } from "../../../core/schema.ts";
import { type Toolbox, ToolError, toolCall } from "../../../core/tools.ts";
import { ResidentScript, ScriptError } from "../../../sandbox/resident.ts";
import type { Domain } from "../domains.ts";
import { type GameEpisode, openEpisode } from "../episode.ts";
import type { Family } from "../family.ts";
import type { Game } from "../instance.ts";
import { bullets, estimateError, GOAL, present, SCORING } from "../prompt.ts";
import { Session } from "../session.ts";
import type { SkinFile, SkinTool } from "./file.ts";

export type Move = { probe: string } | { decide: unknown } | { pass: true };

export function wordsFor({ role }: Family, { item, ...words }: SkinFile["words"]): Domain {
  return { setting: "", firm: "firm", probe: "probe", place: item, party: item, job: item, ...words, [role]: item };
}

/** All that the skin's code is ever given. `cost` is that of the call in hand. */
export function dataOf(session: Session, cost = 0): object {
  const { data, known, skin, state, evidence, left, isOver } = session;
  return {
    terms: data.terms,
    rows: data.rows.map((row, index) => ({ ...row, exact: known.includes(index) })),
    state: skin.showState(state),
    decisions: evidence.decisions.map(({ decision }) => skin.showDecision(decision)),
    left: { actions: left.actions - cost, probes: left.probes },
    over: isOver,
  };
}

function sourceOf({ tables, tools, play }: SkinFile): string {
  const parts = tools.flatMap(({ name, example = "{}", action = "null", result }) =>
    Object.entries({ example, action, result }).map(([part, code]) => [`${part} of ${name}`, "args", code]),
  );
  return `{
    const tables = compile("tables", ["data"], ${JSON.stringify(tables)});
    const parts = new Map(${JSON.stringify([...parts, ["play", "move", play]])}.map(([what, input, code]) => [what, compile(what, ["db", input], code)]));
    ({ call(text) { const [what, data, input] = JSON.parse(text); return JSON.stringify(parts.get(what)(tables(data), input)) ?? "null"; } });
  }`;
}

function probe(session: Session, id: unknown): void {
  const { skin, probed, left } = session;
  const index = skin.ids.names.indexOf(id as string);
  if (index < 0)
    throw new ToolError(`there is no ${skin.words.item} ${quote(typeof id === "string" ? id : JSON.stringify(id))}`);
  if (probed.includes(index)) throw new ToolError("you have its true figures already");
  if (left.probes === 0) throw new ToolError("this has been done as often as is allowed");
  left.probes--;
  probed.push(index);
}

const ACTS: Record<SkinTool["role"], (session: Session, action: unknown) => void> = {
  read() {},
  probe,
  decide(session, step) {
    const parsed = session.skin.decision.safeParse(step);
    if (!parsed.success) throw new ToolError(describeIssue(parsed.error));
    session.decide(parsed.data);
  },
  pass: (session) => session.decide(null),
  finish(session) {
    session.isClosed = true;
  },
};

const parametersOf = ({ parameters }: SkinTool) => ({ type: "object" as const, properties: {}, ...parameters });

/** The result of a move that was made, where the skin's code could not describe it. */
export const UNDESCRIBED = "Done, though it could not be shown";

export class Stage {
  readonly #script: ResidentScript;
  readonly #schemas: z.ZodType[];

  constructor(
    readonly family: Family,
    readonly file: SkinFile,
  ) {
    this.#script = new ResidentScript(sourceOf(file));
    this.#schemas = file.tools.map((tool) => z.fromJSONSchema(parametersOf(tool) as z.core.JSONSchema.JSONSchema));
  }

  async call(what: string, data: object, input?: unknown): Promise<unknown> {
    return JSON.parse(await this.#script.use((instance) => instance.ask("call", JSON.stringify([what, data, input]))));
  }

  #toolbox(session: Session): { free: Toolbox; paid: Toolbox } {
    const toolbox: { free: Toolbox; paid: Toolbox } = { free: {}, paid: {} };
    for (const [at, { name, role, description, action }] of this.file.tools.entries()) {
      const run = async (args: unknown): Promise<unknown> => {
        let isMade = false;
        try {
          ACTS[role](session, action && (await this.call(`action of ${name}`, dataOf(session), args)));
          isMade = role !== "read";
          // As JSON, so that no result can pass for an error of ours.
          return JSON.stringify(await this.call(`result of ${name}`, dataOf(session, Number(isMade)), args));
        } catch (error) {
          if (!(error instanceof ScriptError)) throw error;
          if (isMade) return `${UNDESCRIBED}: ${error.message}`;
          throw new ToolError(error.message);
        }
      };
      toolbox[role === "read" ? "free" : "paid"][name] = { description, parameters: this.#schemas[at], run };
    }
    return toolbox;
  }

  open(game: Game): GameEpisode {
    return openEpisode(this.family, game, undefined, (session) => this.#toolbox(session));
  }

  /** The family's own rules, with the skin's names for its columns. */
  rules({ text }: Session): string[] {
    const all = [...text.rules, `A decision: ${text.decide}`, `A pass: ${text.pass}`];
    return all.map((rule) =>
      rule.replace(/`(\w+)`/g, (_, name: string) => `\`${lookup(this.file.names, name) ?? name}\``),
    );
  }

  present(game: Game): Required<Pick<TaskContent, "prompt" | "tools">> {
    const { family, file } = this;
    const session = new Session(family, game);
    const { left, skin } = session;
    const named = (...roles: string[]): string =>
      file.tools.flatMap(({ name, role }) => (roles.includes(role) ? name : [])).join(", ");
    const figures = family.hidden.map((column) => `\`${lookup(file.names, column) ?? column}\``).join(" and ");
    const limits = [
      `The ${figures} of a ${skin.words.item} that is not marked exact is ${estimateError(session)}. The result is worked out on the true figures.`,
      left.probes > 0 &&
        `${named("probe")} finds the true figures of one ${skin.words.item}, at most ${left.probes} times.`,
      `You have ${left.actions} actions. Each call of ${named("probe", "decide", "pass")} costs one, and so does any call that ends in an error. Other tools are free for the first ${left.freeCalls} calls.`,
      "Decisions are final. The work ends after the last one, when your actions run out, or when you reply without calling a tool. Every decision that is left is then a pass.",
    ];
    const sections = [
      file.scenario,
      `${GOAL} ${SCORING}`,
      `## Rules\n${bullets(this.rules(session))}`,
      `## How to act\n${file.instructions}\n${bullets(limits)}`,
    ];
    return {
      prompt: [{ role: "user", content: sections.join("\n\n") }],
      tools: file.tools.map((tool) => ({
        type: "function",
        function: { name: tool.name, description: tool.description, parameters: parametersOf(tool) },
      })),
    };
  }

  /** The turn that makes a move through the skin's tools. */
  async turnFor(session: Session, move: Move): Promise<AssistantMessage> {
    const { name, arguments: args = {} } = Object(await this.call("play", dataOf(session), move));
    return { ...say(""), tool_calls: [toolCall(`call_${session.evidence.turns + 1}`, `${name}`, args)] };
  }

  /** Lets a player of the built-in tools play here: it plays a twin of the episode, and its moves are relayed. */
  relayed(game: Game, create: (plain: Game) => Policy): Policy {
    const plain = { ...game, words: undefined };
    const [twin, shadow, player] = [openEpisode(this.family, plain), this.open(game), create(plain)];
    const { prompt: messages, tools } = present(this.family, plain);
    const { probed, evidence } = twin.session;
    const { skin } = shadow.session;
    const stage = this;
    async function* relay(): AsyncGenerator<AssistantMessage> {
      for (
        let reply = await player({ messages, tools });
        reply.tool_calls?.length;
        reply = await player({ messages, tools })
      ) {
        messages.push(reply);
        for (const call of reply.tool_calls) {
          const [probes, decisions] = [probed.length, evidence.decisions.length];
          messages.push(...((await twin.step({ ...say(""), tool_calls: [call] })).messages as Message[]));
          const moves: Move[] = [
            ...probed.slice(probes).map((index) => ({ probe: skin.ids.names[index] })),
            ...evidence.decisions
              .slice(decisions)
              .map(({ decision }): Move => (decision ? { decide: skin.showDecision(decision) } : { pass: true })),
          ];
          for (const move of moves) {
            const turn = await stage.turnFor(shadow.session, move);
            yield turn;
            await shadow.step(turn);
          }
        }
      }
    }
    const turns = relay();
    return async () => (await turns.next()).value ?? say("");
  }
}
