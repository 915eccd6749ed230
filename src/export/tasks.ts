import { InputError, quote } from "../core/errors.ts";
import { parseTask } from "../core/formats.ts";
import type { Task } from "../core/task.ts";
import { inText } from "../models/text-tools.ts";
import { entriesOf, type Source } from "../rollout/task-set.ts";
import type { TaskFormat } from "./formats.ts";
import { type Columns, PLAIN_MESSAGES, type Row, type Table } from "./table.ts";

/** Tasks as each trainer reads them. A row holds neither the secret, nor the seed and index that would rebuild it. */

const ABOUT: Columns = { task: "string", env: "string", level: "integer", split: "string", has_tools: "boolean" };

function about({ id, env, level, split, tools }: Task): Row {
  return { task: id, env, level, split, has_tools: tools.length > 0 };
}

/** The columns beside the prompt. Where a trainer expects the answer, it gets the task's id. */
const LAYOUTS: Record<TaskFormat, { columns: Columns; row(task: Task, position: number): Row }> = {
  trl: { columns: ABOUT, row: about },
  verl: {
    columns: {
      data_source: "string",
      reward_model: { style: "string", ground_truth: "string" },
      extra_info: { index: "integer", ...ABOUT },
    },
    row: (task, position) => ({
      data_source: task.env,
      reward_model: { style: "rule", ground_truth: task.id },
      extra_info: { index: position, ...about(task) },
    }),
  },
  slime: {
    columns: { label: "string", metadata: ABOUT },
    row: (task) => ({ label: task.id, metadata: about(task) }),
  },
  skyrl: {
    columns: { env_class: "string", data_source: "string", extra_info: ABOUT },
    row: (task) => ({ env_class: "gymsmith", data_source: task.env, extra_info: about(task) }),
  },
};

export function taskTable(format: TaskFormat, sources: readonly Source<Task>[]): Table {
  const layout = LAYOUTS[format];
  async function* rows(): AsyncGenerator<Row> {
    const ids = new Set<string>();
    for (const source of sources) {
      const before = ids.size;
      for await (const entry of entriesOf(source, "task")) {
        const task = parseTask(entry);
        if (ids.has(task.id))
          throw new InputError(`${entry.place}: the id ${quote(task.id)} is used twice; remove one of the two tasks`);
        yield { prompt: inText(task.prompt, task.tools), ...layout.row(task, ids.size) };
        ids.add(task.id);
      }
      if (ids.size === before)
        throw new InputError(`${typeof source === "string" ? source : "the list"} holds no tasks`);
    }
  }
  return { columns: { prompt: PLAIN_MESSAGES, ...layout.columns }, rows: rows() };
}
