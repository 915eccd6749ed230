import { availableParallelism } from "node:os";
import { mapInOrder } from "../core/concurrency.ts";
import { InputError, isInterruption, messageOf } from "../core/errors.ts";
import { readText } from "../core/jsonl.ts";
import { checkInteger } from "../core/schema.ts";

/** A file's path, or text with a name to report it under. */
export type Artifact = string | { file: string; text: string };

export interface ArtifactOptions {
  files: Iterable<Artifact>;
  /** Files at a time. The default is the number of cores. */
  jobs?: number;
  signal?: AbortSignal;
}

/** A file that could not be read, or a fault of ours. It says nothing about the artifact. */
export interface Unscored {
  file: string;
  error: string;
}

export const contentOf = async (artifact: Artifact): Promise<string> =>
  typeof artifact === "string" ? readText(artifact) : artifact.text;
export const nameOf = (artifact: Artifact): string => (typeof artifact === "string" ? artifact : artifact.file);

/** A report a file, in order. One that cannot be scored does not stop the others. */
export function reportOnEach<Report>(
  { files, jobs = availableParallelism(), signal }: ArtifactOptions,
  inspect: (text: string) => Promise<Report>,
): AsyncGenerator<(Report & { file: string }) | Unscored> {
  if (typeof files === "string") throw new InputError("files must be a list");
  return mapInOrder(files, checkInteger("--jobs", jobs, 1, 1024), async (artifact) => {
    signal?.throwIfAborted();
    const file = nameOf(artifact);
    let text: string | undefined;
    try {
      text = await contentOf(artifact);
      return { file, ...(await inspect(text)) };
    } catch (error) {
      if (signal?.aborted || (text !== undefined && isInterruption(error))) throw error;
      return { file, error: messageOf(error) };
    }
  });
}
