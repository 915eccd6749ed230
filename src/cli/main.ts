#!/usr/bin/env node
import { CommanderError } from "commander";
import { InputError, messageOf } from "../core/errors.ts";
import { interruption } from "./interrupt.ts";
import { createProgram } from "./program.ts";
import { showClock, tell, warn } from "./terminal.ts";

// Requests and rollouts are mostly too large for the default pool, and a buffer of their own is slow to get.
Buffer.poolSize = 2 ** 18;

const warned = new Set<string>();
process.removeAllListeners("warning").on("warning", ({ message }) => {
  if (!warned.has(message)) warn(message);
  warned.add(message);
});

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") tell(`error: the output could not be written: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

/** These wait for a person or a client, so their silence is no work. */
const WAITING = ["play", "view", "serve", "mcp", "worker", "edit"];
let stopClock: (() => void) | undefined;

try {
  await createProgram()
    .hook("preAction", (_, command) => {
      const waits = WAITING.includes(command.name()) || command.opts().follow || command.args.includes("-");
      if (!waits) stopClock = showClock();
    })
    .parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const cause = interruption.aborted ? interruption.reason : error;
    tell(`error: ${process.env.GYMSMITH_DEBUG && cause instanceof Error ? cause.stack : messageOf(cause)}`);
    process.exitCode = cause instanceof InputError ? 2 : 1;
  }
} finally {
  stopClock?.();
}
