import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { Rng } from "../core/rng.ts";
import { FORMAT } from "../core/task.ts";
import { writeError } from "../core/write.ts";
import { freshLines } from "../divergence/prompts.ts";
import { isInUse } from "../export/folder.ts";
import type { Arbitration } from "../models/learner/calls.ts";
import { findCheckpoint } from "../models/learner/checkpoint.ts";
import { Learner } from "../models/learner/learner.ts";
import { ensurePython } from "../models/learner/python.ts";

const REPORT_FILE = "quantization.json";
const SAMPLE_WORDS = 200;

export interface QuantizeOptions {
  /** A training run's folder, with or without `@STAGE`, or the folder of a model or an adapter. */
  checkpoint: string;
  out: string;
  /** Layers to keep in floating point: names, or parts of names such as "down_proj". */
  ignore?: string[];
  /** Converts nothing, and checks what `out` holds. */
  check?: boolean;
  python?: string;
  signal?: AbortSignal;
  onNote?(note: string): void;
}

export interface Quantization extends Arbitration {
  format: number;
  /** No tensor has a fault. Otherwise nothing was written. */
  passed: boolean;
}

function checkOut({ out, check, ignore = [] }: QuantizeOptions): void {
  if (out === "") throw new InputError("--out is empty; give a new folder");
  if (check && ignore.length > 0) throw new InputError("--check converts nothing, so it takes no --ignore");
  if (check && !existsSync(join(out, "config.json")))
    throw new InputError(`${out} holds no model; leave --check out to write one`);
  if (!check && isInUse(out))
    throw new InputError(`${out} is in use; give a new folder, or add --check to check what it holds`);
}

/** Converts a model to INT8 W8A8, and checks each tensor against its own noise floor. `out` appears whole or not at all. */
export async function quantize(options: QuantizeOptions): Promise<Quantization> {
  const { ignore = [], signal, onNote } = options;
  const { folder: source, progress } = findCheckpoint(options.checkpoint.replace(/^checkpoint:/, ""));
  if (progress?.learner.backend === "tinker")
    throw new InputError(`the weights of ${options.checkpoint} are on a cluster; download them, and give their folder`);
  checkOut(options);
  const out = resolve(options.out);
  const draft = `${out}.${process.pid}.part`;
  const learner = new Learner(await ensurePython({ ...options, quantizes: true }), signal);
  const check = async (folder: string): Promise<Quantization> => {
    onNote?.("Checking each tensor.");
    const sample = freshLines(new Rng("quantize"), SAMPLE_WORDS).join("\n");
    const found = await learner.call("arbitrate", source, folder, sample);
    return { format: FORMAT, passed: found.tensors.every(({ fault }) => fault === null), ...found };
  };
  try {
    if (options.check) return await check(out);
    mkdirSync(draft, { recursive: true });
    onNote?.(`Converting ${source}.`);
    const unused = await learner.call("quantize", source, draft, ignore);
    if (unused.length > 0)
      onNote?.(`Left out, as no part of the language model: ${unused[0]} and ${unused.length - 1} more tensors.`);
    const result = await check(draft);
    if (result.passed) {
      writeFileSync(join(draft, REPORT_FILE), `${JSON.stringify(result, null, 2)}\n`);
      renameSync(draft, out);
    }
    return result;
  } catch (error) {
    throw writeError(options.out, error);
  } finally {
    await learner.close();
    if (existsSync(draft)) rmSync(draft, { recursive: true });
  }
}
