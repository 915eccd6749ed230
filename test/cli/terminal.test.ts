import { expect, onTestFinished, test, vi } from "vitest";
import { progressBar, showClock, tell } from "../../src/cli/terminal.ts";

/** Gives what the last line of a terminal would show. */
function watchStderr(isTTY) {
  const before = process.stderr.isTTY;
  process.stderr.isTTY = isTTY;
  vi.useFakeTimers();
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => {
    write.mockRestore();
    vi.useRealTimers();
    process.stderr.isTTY = before;
  });
  return () =>
    write.mock.calls
      .join("")
      .replaceAll("\x1b[K", "")
      .split(/[\r\n]/)
      .at(-1);
}

test("silent work shows the time spent, gives way to a bar, and leaves nothing behind", () => {
  const lastLine = watchStderr(true);
  const stop = showClock();
  vi.advanceTimersByTime(1000);
  expect(lastLine()).toBe("");
  vi.advanceTimersByTime(2000);
  expect(lastLine()).toBe("Working, 3 s so far");
  tell("news");
  vi.advanceTimersByTime(1000);
  expect(lastLine()).toBe("");
  const advance = progressBar("tasks");
  advance(0, 2);
  vi.advanceTimersByTime(1000);
  advance(1, 2);
  vi.advanceTimersByTime(5000);
  expect(lastLine()).toContain("1/2 tasks");
  stop();
  vi.advanceTimersByTime(5000);
  expect(lastLine()).toBe("");
});

test("a log gets no clock", () => {
  const lastLine = watchStderr(false);
  onTestFinished(showClock());
  vi.advanceTimersByTime(60_000);
  expect(lastLine()).toBe("");
});
