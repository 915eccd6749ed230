import type { Task } from "../core/task.ts";
import { drawTask } from "../envs/draw.ts";
import { loadModule } from "../envs/module.ts";

export interface Rebuild {
  module: string;
  name: string;
  tasks: Task[];
}

/** The tasks, generated again, as JSON. */
export default async function rebuild({ module, name, tasks }: Rebuild): Promise<string> {
  const [env] = (await loadModule(module)).filter((found) => found.name === name);
  const rebuilt: Task[] = [];
  for (const { seed, level, split, index = 0, options = {} } of tasks) {
    rebuilt.push(await drawTask(env, { seed, level, split, index, options }));
  }
  return JSON.stringify(rebuilt);
}
