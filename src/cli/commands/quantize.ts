import type { Command } from "commander";
import type { Quantization, QuantizeOptions } from "../../actions/quantize.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { counted, print, printJson, table, tell } from "../terminal.ts";

type Flags = Omit<QuantizeOptions, "checkpoint"> & { json?: boolean };

const COSTLIEST_SHOWN = 5;
const FAULTS_SHOWN = 20;

const percent = (share?: number | null): string => (typeof share === "number" ? `${(100 * share).toFixed(2)}%` : "-");

function faultsText({ tensors }: Quantization, { out, check }: Flags): string {
  const faults = tensors.flatMap(({ name, fault }) => (fault === null ? [] : [[`  ${name}`, fault]]));
  return [
    `${out}: FAILED in ${faults.length} of ${counted(tensors.length, "tensor")}${check ? "" : ", so it was not written"}`,
    table(faults.slice(0, FAULTS_SHOWN), 2),
    ...(faults.length > FAULTS_SHOWN ? [`  and ${faults.length - FAULTS_SHOWN} more, which --json lists`] : []),
  ].join("\n");
}

function costText({ tensors, int8Share, tokens, kl, sameTopToken }: Quantization, { out }: Flags): string {
  const converted = tensors.filter(({ isInt8 }) => isInt8).sort((a, b) => (b.error ?? 0) - (a.error ?? 0));
  const rows = converted
    .slice(0, COSTLIEST_SHOWN)
    .map(({ name, weightError, error, rounding, floor }) => [
      `  ${name}`,
      ...[weightError, error, rounding, floor].map(percent),
    ]);
  return [
    `${out}: all ${tensors.length} tensors pass; ${converted.length} are INT8, with ${Math.round(100 * int8Share)}% of the weights`,
    table([["  largest errors", "weights", "output", "flawless INT8", "bfloat16"], ...rows]),
    `On ${tokens} tokens of a sample text, KL from the original is ${kl?.toPrecision(2) ?? "not finite"} nats a token, ` +
      `and the likeliest token stays at ${Math.round(100 * sameTopToken)}%. --ignore keeps a layer as it is.`,
  ].join("\n");
}

async function quantizeCheckpoint(checkpoint: string, flags: Flags): Promise<void> {
  const signal = stopOnInterrupt();
  const { quantize } = await import("../../actions/quantize.ts");
  const result = await quantize({ ...flags, checkpoint, signal, onNote: tell });
  await (flags.json ? printJson(result) : print((result.passed ? costText : faultsText)(result, flags)));
  if (!result.passed) process.exitCode = 1;
}

export function quantizeCommand(program: Command): void {
  program
    .command("quantize")
    .summary("convert a model to INT8, and check each tensor")
    .description("convert a model to INT8 W8A8, and check each tensor against its own noise floor")
    .argument("<checkpoint>", 'the folder that "train --out" named, with or without @STAGE, or that of a model')
    .requiredOption("--out <dir>", "a new folder for the converted model")
    .option("--ignore <layer...>", "layers to keep in floating point: names, or parts such as down_proj")
    .option("--check", "convert nothing, and check the model that --out holds")
    .option("--python <path>", "one with the learner's packages (default: GYMSMITH_PYTHON, or found, or set up)")
    .option("--json", "print JSON, with every tensor")
    .action(quantizeCheckpoint);
}
