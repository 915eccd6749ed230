/** Turns a world's file into a declaration whose functions run in the sandbox. */

import type { Environment, ScriptedPolicy } from "../../../core/environment.ts";
import { InputError, messageOf } from "../../../core/errors.ts";
import { mapValues } from "../../../core/lists.ts";
import { CELLS, type Instance, ResidentScript, ScriptError, WALL_SECONDS } from "../../../sandbox/resident.ts";
import { NONE, type WorldDeclaration } from "../declaration.ts";
import { type HistorySecret, historyEnvironment } from "../environment.ts";
import { inBoth, MOST_FIELDS, MOST_VARIABLES, type WorldFile } from "./file.ts";

/** The shared cells: a verdict, the event's fields, each variable's length, and then a row for each variable. */
const [VERDICT, FIELDS] = [0, 1];
const LENGTHS = FIELDS + MOST_FIELDS;
const ROWS = LENGTHS + MOST_VARIABLES;
const ROW = Math.floor((CELLS - ROWS) / MOST_VARIABLES);

function sourceOf({ variables, events, open = ";", derive, invariant }: WorldFile): string {
  const names = Object.keys(variables);
  const rows = names.map((_, at) => `row${at}`).join();
  const compiled = (what: string, more: string[], code: string): string =>
    `compile(${JSON.stringify([what, [...names, ...more], code]).slice(1, -1)})`;
  const calls = events.map(({ name, fields, allowed = "true", apply }, at) => {
    const args = [rows, ...Object.keys(fields).map((_, field) => `cells[${FIELDS + field}]`)].join();
    const part = (what: string, code: string): string =>
      compiled(`${what} of ${inBoth(name).en}`, Object.keys(fields), code);
    return `allowed${at}: ((f) => () => { cells[${VERDICT}] = truth(f(${args})); })(${part("allowed", allowed)}),
      apply${at}: ((f) => () => { f(${args}); settle(); })(${part("apply", apply)})`;
  });
  return `const NONE = ${NONE};
  {
    let ${rows};
    const truth = (value) => { if (value !== true && value !== false) throw Error("it must give true or false, and gave " + value); return value; };
    const open = ${compiled("open", ["random"], open)}, derive = ${compiled("derive", [], derive ?? ";")}, holds = ${compiled("invariant", [], invariant)};
    const settle = () => { ${derive ? `derive(${rows});` : ""} if (!truth(holds(${rows}))) throw Error("the invariant is broken"); };
    ({
      shape() { ${names.map((_, at) => `row${at} = Object.preventExtensions(cells.subarray(${ROWS + at * ROW}, ${ROWS + at * ROW} + cells[${LENGTHS + at}]));`).join(" ")} },
      open() {
        let seed = cells[${FIELDS}];
        open(${rows}, (min, max) => min + Math.floor((((seed = (Math.imul(seed, 1664525) + 1013904223) | 0) >>> 0) / 2 ** 32) * (max - min + 1)));
        settle();
      },
      ${calls.join(",\n")}
    });
  }`;
}

export interface Simulator {
  declaration: WorldDeclaration;
  /** The declaration's functions work only within this. A longer log is given more time. */
  within<Result>(work: () => Result, records?: number): Promise<Result>;
}

type Tables = Record<string, Int32Array>;

export function simulatorOf(file: WorldFile): Simulator {
  const names = Object.keys(file.variables);
  const clash = file.events.flatMap(({ fields }) => Object.keys(fields)).find((field) => names.includes(field));
  if (clash) throw new InputError(`world ${file.name}: "${clash}" is the name of a variable and of a field`);
  const script = new ResidentScript(sourceOf(file));
  let instance: Instance;

  /** Gives the verdict. With `isChange`, the state is read back. */
  function call(
    name: string,
    what: string,
    state: Tables,
    fields: string[],
    values: Record<string, number>,
    isChange: boolean,
  ): boolean {
    const { cells } = instance;
    let isReshaped = false;
    // Indexed, since generation spends its time here.
    for (let at = 0; at < names.length; at++) {
      const row = state[names[at]];
      if (row.length > ROW) throw new InputError(`world ${file.name}: a kind may have ${ROW} entities at most`);
      isReshaped ||= cells[LENGTHS + at] !== row.length;
      cells[LENGTHS + at] = row.length;
      cells.set(row, ROWS + at * ROW);
    }
    for (let at = 0; at < fields.length; at++) cells[FIELDS + at] = values[fields[at]];
    try {
      if (isReshaped) instance.run("shape");
      instance.run(name);
    } catch (error) {
      const before = JSON.stringify(Object.fromEntries(names.map((each) => [each, [...state[each]]])));
      throw new ScriptError(
        `world ${file.name}: ${what} with ${JSON.stringify(values)}, in the state ${before}: ${messageOf(error)}`,
      );
    }
    for (let at = 0; isChange && at < names.length; at++) {
      const row = state[names[at]];
      for (let entity = 0; entity < row.length; entity++) row[entity] = cells[ROWS + at * ROW + entity];
    }
    return cells[VERDICT] === 1;
  }

  const labelled = <T extends { label: WorldFile["setting"] }>(item: T) => ({ ...item, label: inBoth(item.label) });
  const declaration: WorldDeclaration = {
    name: file.name,
    theme: file.theme,
    summary: file.summary,
    languages: file.languages,
    setting: inBoth(file.setting),
    timeUnit: file.timeUnit === undefined ? undefined : inBoth(file.timeUnit),
    voids: inBoth(file.voids),
    noise: inBoth(file.noise),
    entities: mapValues(file.entities, ({ noun: [one, many, zh = one], names: cast, count }) => ({
      noun: [one, many, zh] as const,
      names: inBoth(cast),
      count,
    })),
    variables: mapValues(file.variables, labelled),
    open: (state, rng) => void call("open", "the opening", state, ["seed"], { seed: rng.int(0, 2 ** 31 - 1) }, true),
    // The sandbox derives, and checks the invariant, in the call that applies an event.
    invariant: () => true,
    events: () =>
      file.events.map(({ name, weight, fields, rule, allowed, say }, at) => {
        const [ids, guard, action, { en }] = [Object.keys(fields), `allowed${at}`, `apply${at}`, inBoth(name)];
        const [asking, applying] = [`allowed of ${en}`, `apply of ${en}`];
        return {
          ...{ name: inBoth(name), weight, rule: inBoth(rule), say: inBoth(say), fields: mapValues(fields, labelled) },
          allowed:
            allowed === undefined ? undefined : (state, values) => call(guard, asking, state, ids, values, false),
          apply: (state, values) => void call(action, applying, state, ids, values, true),
        };
      }),
  };
  return {
    declaration,
    within: (work, records = 0) =>
      script.use(
        (loaded) => {
          instance = loaded;
          return work();
        },
        WALL_SECONDS + records / 100,
      ),
  };
}

export function environmentOf({ declaration, within }: Simulator): Environment<HistorySecret, string> {
  const env = historyEnvironment(declaration);
  const confined =
    (create: ScriptedPolicy<HistorySecret>): ScriptedPolicy<HistorySecret> =>
    (task) =>
    async (view) =>
      await within(() => create(task)(view), task.secret?.records);
  return {
    ...env,
    summary: `${env.summary} (model-written)`,
    generate: async (draw) => await within(() => env.generate(draw), draw.options.events as number | undefined),
    exhibits: async (task, rollout) => await within(() => env.exhibits?.(task, rollout) ?? [], task.secret.records),
    reference: env.reference && confined(env.reference),
    cheats: mapValues(env.cheats, confined),
  };
}
