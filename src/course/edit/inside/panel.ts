import type { EditResult } from "../edit.ts";
import type { Picked } from "../medium.ts";
import type { EditorState } from "../server.ts";
import type { News, Order } from "./picker.ts";

/** The editor's own page. All that comes from the file, the frame or the model is set as text. */
export function runPanel(): void {
  const $ = <T extends HTMLElement = HTMLButtonElement>(id: string): T => document.getElementById(id) as T;
  const [stage, say, status] = [$("stage"), $<HTMLTextAreaElement>("say"), $("status")];
  let frame: HTMLIFrameElement | undefined;
  let state: EditorState | undefined;
  let picked: Picked | undefined;
  /** To select again once the frame has loaded. */
  let restored: string | undefined;
  let work: AbortController | undefined;

  const make = (tag: string, className: string, ...children: (Node | string)[]): HTMLElement => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };
  const order = (message: Order): void => frame?.contentWindow?.postMessage(message, "*");
  const sendMode = (): void => order({ do: "mode", isPicking: $<HTMLInputElement>("picking").checked });

  function report(tone: "" | "busy" | "good" | "bad", headline = "", ...details: string[]): void {
    status.className = tone;
    status.replaceChildren(
      ...(tone ? [make("strong", "", headline), ...details.map((text) => make("p", "", text))] : []),
    );
  }

  function show(): void {
    $("selector").textContent = picked?.selector ?? "Nothing yet";
    $("glimpse").textContent = picked ? `${picked.text}${picked.isMade ? " (made by a script)" : ""}` : "";
    $("selection").classList.toggle("empty", !picked);
    $("wider").disabled = !picked || !!work;
    $("apply").disabled = !picked || !!work || say.value.trim() === "";
    $("undo").disabled = !!work || !state?.history.length;
    $("cancel").hidden = !work;
  }

  function showHistory({ history }: EditorState): void {
    const tones: Record<string, string> = { "+": "added", "-": "removed" };
    const entries = history.toReversed().map(({ say: said, selector, diff }, index) => {
      const lines = diff.split("\n").map((line) => make("span", tones[line[0]] ?? "place", line));
      const summary = make("summary", "", said, make("code", "", selector));
      const entry = make("details", "", summary, make("pre", "", ...lines));
      entry.toggleAttribute("open", index === 0);
      return make("li", "", entry);
    });
    $("history").replaceChildren(...entries);
  }

  async function call<T>(path: string, body?: object): Promise<T> {
    const post = { method: "POST", headers: { "Content-Type": "application/json" }, signal: work?.signal };
    const response = await fetch(path, body && { ...post, body: JSON.stringify({ version: state?.version, ...body }) });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    return answer;
  }

  /** A new frame for each version: what the old one still has to say is then not heard. */
  async function refresh(): Promise<void> {
    const latest = await call<EditorState>("state");
    const isNew = latest.version !== state?.version;
    state = latest;
    if (isNew) {
      [restored, picked] = [picked?.selector ?? restored, undefined];
      frame = document.createElement("iframe");
      frame.sandbox.add("allow-scripts", "allow-forms");
      Object.assign(frame, { title: `The ${state.medium} being edited`, src: `frame?version=${state.version}` });
      stage.replaceChildren(frame);
      showHistory(state);
    }
    document.title = `${state.name} - gymsmith`;
    [$("name").textContent, $("model").textContent, document.body.className] = [state.name, state.model, state.medium];
    show();
  }

  function fail(error: unknown): void {
    const { name, message } = error as Error;
    if (name === "AbortError") report("bad", "Cancelled");
    else report("bad", "Not done", name === "TypeError" ? "The editor does not answer. Is it still running?" : message);
  }

  async function perform(headline: string, action: () => Promise<void>): Promise<void> {
    work = new AbortController();
    report("busy", headline);
    show();
    await action().catch(fail);
    work = undefined;
    await refresh().catch(fail);
    show();
  }

  async function edit(): Promise<void> {
    const result = await call<EditResult & { warnings: string[] }>("edit", { picked, say: say.value });
    const refusals = result.refusals.map(({ reason }, index) => `Try ${index + 1}: ${reason}`);
    const tokens = result.usage.outputTokens > 0 ? `, in ${result.usage.outputTokens} tokens` : "";
    if (result.status === "edited") {
      say.value = "";
      report("good", `Saved${tokens}`, ...refusals, ...result.warnings.map((warning) => `Note: ${warning}`));
    } else if (result.status === "failed") report("bad", "No edit was made", ...refusals);
    else report("bad", "Waiting for a reply", ...refusals, `${result.next} Here, that is Apply.`);
  }

  $<HTMLFormElement>("form").addEventListener("submit", (event) => {
    event.preventDefault();
    if ($("apply").disabled) return;
    // The button is about to be disabled, and would lose the focus.
    say.focus();
    void perform("Writing and checking the edit", edit);
  });
  say.addEventListener("input", show);
  say.addEventListener("keydown", (event) => {
    if (event.key === "Escape") frame?.focus();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    $<HTMLFormElement>("form").requestSubmit();
  });
  $("undo").addEventListener("click", () => {
    say.focus();
    void perform("Undoing", async () => report("good", "Undone", (await call<{ say: string }>("undo", {})).say));
  });
  $("cancel").addEventListener("click", () => {
    say.focus();
    work?.abort();
  });
  $("wider").addEventListener("click", () => order({ do: "wider" }));
  $("modes").addEventListener("change", sendMode);

  addEventListener("message", ({ source, data: news }: MessageEvent<News>) => {
    if (source !== frame?.contentWindow) return;
    if (news?.is === "ready") {
      sendMode();
      if (restored !== undefined) order({ do: "restore", selector: restored });
      restored = undefined;
    } else if (news?.is === "picked") {
      picked = news.picked;
      show();
      if (news.isChosen) say.focus();
    }
  });
  // The user may have been in a text editor.
  addEventListener("focus", () => work || refresh().catch(fail));
  refresh().catch(fail);
}
