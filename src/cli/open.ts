import { spawn } from "node:child_process";

/** Where there is no desktop this does nothing, so print the address as well. */
export function openInBrowser(url: string): void {
  const program = { darwin: "open", win32: "explorer" }[process.platform as string] ?? "xdg-open";
  spawn(program, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
