import { z } from "zod";
import { unknownChoice } from "../../core/errors.ts";
import { sum } from "../../core/lists.ts";
import { defineTool, type Toolbox, ToolError } from "../../core/tools.ts";
import { rounded } from "./numbers.ts";
import type { Session } from "./session.ts";

const NOTHING = z.strictObject({});
const COLUMN = z.strictObject({ column: z.string() });
const SCRIPT = z.strictObject({ code: z.string() });
const OVERRUNS = 3;

const plain = (description: string, run: () => unknown) => ({ description, parameters: NOTHING, run });

/** The visible rows with the chosen columns. Where hidden ones are among them, `exact` says whether they are true. */
function table(session: Session, columns: "public" | "hidden" | "all"): Record<string, unknown>[] {
  const { known, family } = session;
  const isShown = (key: string) =>
    key === "id" || columns === "all" || family.hidden.includes(key) === (columns === "hidden");
  return session.data.rows.map((row, index) => ({
    ...Object.fromEntries(Object.entries(row).filter(([key]) => isShown(key))),
    ...(columns !== "public" && { exact: known.includes(index) }),
  }));
}

/** What is left once a call that costs `cost` actions is paid for. */
function status(session: Session, cost: number): object {
  const { skin, state, left, family, isOver } = session;
  const latest = family.revealed?.(state).at(-1);
  return {
    state: skin.showState(state),
    ...(latest !== undefined && { seen: table(session, "all")[latest] }),
    ...(isOver ? { over: true } : { actions_left: left.actions - cost }),
  };
}

function lookUps(session: Session): Toolbox {
  const { family, skin, game, left } = session;
  const { tools, words, ids } = skin;
  const columns = Object.keys(game.params.items[0]);
  const figures = family.hidden.join(" and ");
  return {
    [tools.terms]: plain(`How many ${words.items} there are, the currency, and the terms that hold for all.`, () => ({
      count: ids.names.length,
      currency: words.money,
      terms: session.data.terms,
    })),
    [tools.list]: plain(`Every ${words.item}: its id and its columns other than ${figures}.`, () =>
      table(session, "public"),
    ),
    [tools.figures]: plain(`The ${figures} of every ${words.item}. A row is an estimate unless it says exact.`, () =>
      table(session, "hidden"),
    ),
    [tools.read]: defineTool({
      description: `All that is known so far of one ${words.item}.`,
      parameters: skin.lookup,
      run: ({ id }) => table(session, "all")[id],
    }),
    [tools.rank]: defineTool({
      description: `The ${words.items} by one column (${columns.join(", ")}) as known so far, highest first. A list counts as its total.`,
      parameters: COLUMN,
      run({ column }) {
        if (!columns.includes(column)) throw new ToolError(unknownChoice("column", column, columns));
        return session.visible.items
          .map((item, index) => ({ id: ids.names[index], total: rounded(sum([item[column]].flat())) }))
          .sort((a, b) => b.total - a.total);
      },
    }),
    [tools.status]: plain("Where things stand, and how many actions are left.", () => ({
      ...status(session, left.freeCalls > 0 ? 0 : 1),
      free_calls_left: Math.max(0, left.freeCalls - 1),
    })),
    [tools.log]: plain("Your decisions so far, in order. A pass is null.", () =>
      session.evidence.decisions.map(({ decision }) => skin.showDecision(decision)),
    ),
    [tools.preview]: defineTool({
      description: `Tries ${tools.decide} on the figures known so far, estimates included, and changes nothing. Gives what that step would add to the result.`,
      parameters: skin.decision,
      run(decision) {
        const { state, gain } = family.step(session.visible, session.state, decision);
        return { projected_gain: rounded(gain), projected_state: skin.showState(state) };
      },
    }),
  };
}

function moves(session: Session): Toolbox {
  const { text } = session;
  const { tools, decision } = session.skin;
  const decide = (made: object | null): object => {
    session.decide(made);
    return status(session, 1);
  };
  return {
    [tools.decide]: defineTool({ description: text.decide, parameters: decision, run: decide }),
    [tools.pass]: plain(text.pass, () => decide(null)),
    [tools.finish]: plain("Ends the work now. Every decision that is left is a pass.", () => {
      session.isClosed = true;
      return { over: true };
    }),
  };
}

function probe(session: Session): Toolbox {
  const { left, probed, skin, family } = session;
  const tool = defineTool({
    description: `Finds the true ${family.hidden.join(" and ")} of one ${skin.words.item}.`,
    parameters: skin.lookup,
    run({ id }) {
      if (probed.includes(id)) throw new ToolError(`you have its true figures already; ${skin.tools.read} shows them`);
      if (left.probes === 0) throw new ToolError("this tool has been used as often as is allowed");
      left.probes--;
      probed.push(id);
      return { seen: table(session, "all")[id], calls_of_this_tool_left: left.probes, actions_left: left.actions - 1 };
    },
  });
  return { [skin.tools.probe]: tool };
}

function code(session: Session, signal?: AbortSignal): Toolbox {
  let overruns = 0;
  const tool = defineTool({
    description:
      "Runs JavaScript, and returns what it logs and the value of its last expression. The global `data` holds " +
      "`terms` and `rows` as known so far. There are no files, network or clock, and nothing is kept between calls. " +
      `Once scripts have hit the work limit ${OVERRUNS} times, or the time limit once, every further call is refused.`,
    parameters: SCRIPT,
    async run({ code }) {
      if (overruns >= OVERRUNS) throw new ToolError("your scripts ran too long, so this tool is closed");
      const { runScript } = await import("../../sandbox/script.ts");
      const result = await runScript(code, { globals: { data: session.data }, signal });
      // What a script throws starts with "uncaught", so it cannot pass for a limit.
      if (result.error?.startsWith("work limit")) overruns++;
      if (result.error?.startsWith("time limit")) overruns = OVERRUNS;
      return result;
    },
  });
  return { run_code: tool };
}

/** The tools of a fresh session: those that only read or compute, and those that cost an action. */
export function toolboxOf(session: Session, signal?: AbortSignal): { free: Toolbox; paid: Toolbox } {
  const { game, left } = session;
  const isPlayed = game.form !== "written";
  return {
    free: { ...(isPlayed && lookUps(session)), ...(game.code && code(session, signal)) },
    paid: { ...(left.probes > 0 && probe(session)), ...(isPlayed && moves(session)) },
  };
}
