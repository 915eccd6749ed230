import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { quantize } from "../../src/actions/quantize.ts";
import { train } from "../../src/train/index.ts";
import { mainPython } from "../python/environments.mjs";
import { workspace } from "../support/tools.ts";
import { TINY, WARM } from "../train/support.ts";

function doubleFirstNumber(file, tensor) {
  const bytes = readFileSync(file);
  const start = 8 + Number(bytes.readBigUInt64LE());
  const at = start + JSON.parse(bytes.toString("utf8", 8, start))[tensor].data_offsets[0];
  bytes.writeFloatLE(2 * bytes.readFloatLE(at), at);
  writeFileSync(file, bytes);
}

test("a training run's checkpoint is converted, and a wrong scale in it is named", { timeout: 900_000 }, async () => {
  const { cli, path } = workspace();
  const python = await mainPython();
  await train({
    recipe: { ...TINY, heldOut: { count: 0 }, stages: [{ ...WARM, count: 4, epochs: 1 }] },
    out: path("run"),
    python,
  });
  const command = ["quantize", "checkpoint:run@warm", "--out", "int8", "--python", python];

  const written = await cli(command);
  expect([written.status, written.stdout]).toEqual([
    0,
    expect.stringMatching(/^int8: all \d+ tensors pass; 7 are INT8/),
  ]);
  expect(readdirSync(path(".")).sort()).toEqual(["int8", "run"]);
  expect(JSON.parse(readFileSync(path("int8/quantization.json"), "utf8"))).toMatchObject({ format: 1, passed: true });

  doubleFirstNumber(path("int8/model.safetensors"), "model.layers.0.self_attn.v_proj.weight_scale");
  const checked = await cli([...command, "--check"]);
  expect(checked.status).toBe(1);
  expect(checked.stdout).toMatch(
    /FAILED in 1 of.*\n +model.layers.0.self_attn.v_proj.weight +1 of 32 rows are off, row 0/,
  );
});

test("nothing is written over, and nothing is left of a conversion that is broken off", {
  timeout: 900_000,
}, async () => {
  const { path, write } = workspace();
  mkdirSync(path("model"));
  write("model/config.json", "{}");
  const options = { checkpoint: path("model"), out: path("int8"), python: await mainPython() };
  await expect(quantize({ ...options, out: path("model") })).rejects.toThrow("is in use");
  await expect(quantize({ ...options, out: "" })).rejects.toThrow("--out is empty");
  await expect(quantize({ ...options, check: true })).rejects.toThrow("holds no model");
  await expect(quantize({ ...options, checkpoint: path("none") })).rejects.toThrow("holds no checkpoint");

  const stop = new AbortController();
  const onNote = () => stop.abort(new Error("interrupted"));
  await expect(quantize({ ...options, signal: stop.signal, onNote })).rejects.toThrow("interrupted");
  expect(readdirSync(path("."))).toEqual(["model"]);
});
