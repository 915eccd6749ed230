import type { Environment, EnvironmentCheck } from "../../../core/environment.ts";
import { messageOf } from "../../../core/errors.ts";
import { mapValues } from "../../../core/lists.ts";
import { FITNESS } from "../fitness.ts";
import { compileWorld } from "../world.ts";
import type { WorldFile } from "./file.ts";
import { environmentOf, simulatorOf } from "./simulator.ts";

/** A user's world. It goes into each of its tasks, and its audit has the checks that admitted it. */
export function worldEnvironment(file: WorldFile): Environment {
  const simulator = simulatorOf(file);
  const world = compileWorld(simulator.declaration);
  const checks = mapValues(
    FITNESS,
    (check): EnvironmentCheck =>
      async () => {
        const flaw = await simulator.within(() => check(world)).catch(messageOf);
        return { passed: flaw === undefined, detail: flaw ?? "holds" };
      },
  );
  return { ...environmentOf(simulator), name: `world/${file.name}`, source: file, checks };
}
