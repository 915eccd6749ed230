import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { ensurePython } from "./python.mjs";

/** Harbor's models need few of its many dependencies, and run on Python 3.11. */
export const harborPython = () =>
  ensurePython("harbor", [
    "--no-deps",
    "--ignore-requires-python",
    "harbor==0.26.0",
    "annotated-types==0.8.0",
    "pathspec==1.1.1",
    "pydantic==2.14.4",
    "pydantic_core==2.50.5",
    "toml==0.10.2",
    "typing-inspection==0.4.5",
    "typing_extensions==4.16.0",
  ]);

const CHECK = `
import sys, typing, typing_extensions
typing.override = typing_extensions.override
from harbor.models.task.task import Task
from harbor.models.trajectories import Trajectory
for path in sys.argv[1:]:
    if path.endswith(".json"):
        Trajectory.model_validate_json(open(path, "rb").read())
    else:
        assert Task(path).config.environment.network_mode == "no-network" and Task.is_valid_dir(path), path
print(len(sys.argv) - 1)`;

/** Loads trajectories and task folders with Harbor's own models, and counts them. */
export async function checkWithHarbor(paths) {
  return Number((await promisify(execFile)(await harborPython(), ["-c", CHECK, ...paths])).stdout);
}
