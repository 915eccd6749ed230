// Runs a command until standard input closes. The system closes that pipe however the parent ends, so the command
// also stops when a test worker is killed and none of its exit handlers run.
import { spawn } from "node:child_process";

const [command, ...args] = process.argv.slice(2);
const child = spawn(command, args, { stdio: ["ignore", "inherit", "inherit"] });

// The server has nothing to save, and a graceful stop would wait for requests in progress.
const kill = () => child.kill("SIGKILL");
process.stdin.on("close", kill).resume();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, kill);

child.on("error", (error) => {
  console.error(error.message);
  process.exit(1);
});
child.on("exit", (code, signal) => {
  if (!child.killed) console.error(`Ended with ${signal ?? `status ${code}`}.`);
  process.exit(code ?? 1);
});
