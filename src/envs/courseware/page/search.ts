import { click, hover, type Move, movesFor } from "./gestures.ts";
import type { Control } from "./inside/controls.ts";
import type { Step } from "./player.ts";
import type { Effect, Experiment, Twins } from "./twins.ts";

export interface Finding {
  control: Control;
  /** How the page was when the control was first there to be used. */
  origin: Step[];
  /** What had been done before each of its trials. */
  tried: Set<string>;
  /** It has been covered, hidden or disabled at every trial. */
  isBlocked: boolean;
  wasEnabled: boolean;
  /** Set once it has shown an effect. */
  evidence?: string;
}

const STARTS = /start|begin|play|launch|enter|\brun\b|\bgo\b|开始|启动|进入|运行|播放/i;
const STEPS = /next|step|continue|下一|继续/i;
const UNDOES = /reset|restart|clear|again|^\W*(?:pause|stop)|重置|重新|清|暂停|停止/i;
const INPUTS = ["toggle", "slider", "select", "number", "text", "picker"];

const FIRST_WAITS = [450, 2000];
const RETRY_WAITS = [450];
const MOST_CONTROLS = 80;
const MOST_PREFIXES = 8;
const MOST_STEPS = 12;
const MOST_RETRIES = 80;
/** Of the acted tab. A page that is this slow is scored on what was found so far. */
const MOST_CPU_SECONDS = 20;

const inputsIn = (history: readonly Step[]): string => JSON.stringify(history.filter((step) => step.do !== "wait"));
const nameOf = ({ id, label }: Control): string => `${label} ${id.startsWith("#") && !id.includes(" ") ? id : ""}`;
const starts = (control: Control): boolean =>
  control.kind === "button" && STARTS.test(nameOf(control)) && !UNDOES.test(control.label);

/** Looks for a state in which each control does something: live in any reachable state is live. */
export class Search {
  readonly findings = new Map<string, Finding>();
  /** The lines of text that were readable in some state, if they were asked for. */
  readonly lines = new Set<string>();
  /** Leads past the start screen, and to the end of a walkthrough. */
  opening: Step[] = [];
  /** The budget ran out before the search did. */
  isCutShort = false;
  #cpuAtStart = 0;
  #retries = 0;
  #needsPlacebo: boolean | undefined;

  constructor(
    readonly twins: Twins,
    readonly options: { reads?: boolean; stopsAtFirst?: boolean },
  ) {}

  get live(): Finding[] {
    return [...this.findings.values()].filter(({ evidence }) => evidence !== undefined);
  }

  get #pending(): Finding[] {
    if (this.isCutShort || (this.options.stopsAtFirst && this.live.length > 0)) return [];
    return [...this.findings.values()].filter(({ evidence }) => evidence === undefined);
  }

  /** Dead so far, but with something behind it that another state could wake. */
  get #hopeful(): Finding[] {
    if (this.#retries >= MOST_RETRIES) return [];
    const isIdle = ({ kind, isOptional }: Control): boolean => kind === "surface" && isOptional && this.live.length > 0;
    return this.#pending.filter(
      ({ control, isBlocked, wasEnabled }) => wasEnabled && (control.isWired || isBlocked) && !isIdle(control),
    );
  }

  async run(): Promise<void> {
    const { twins } = this;
    await twins.reach([]);
    this.#cpuAtStart = await twins.acted.tab.cpuSeconds();
    await this.#discover();
    if (this.findings.size === 0) await this.#outwait();
    await this.#tryNew();
    if (this.#pending.some(({ isBlocked }) => isBlocked)) await this.#outwait();
    await this.#tryAtOrigin();
    await this.#tryWithButtons();
    await this.#tryAfterOthers();
  }

  /** Sits out a loading screen. */
  async #outwait(): Promise<void> {
    if (!this.twins.isBusy) return;
    await this.twins.play([{ do: "wait", ms: 4000 }]);
    await this.#discover();
    for (const finding of this.#pending) if (finding.isBlocked) await this.#try(finding, FIRST_WAITS);
    await this.#tryNew();
  }

  /** True if there are controls that were not known. */
  async #discover(): Promise<boolean> {
    const { acted } = this.twins;
    const known = this.findings.size;
    for (const control of await acted.ask("controls")) {
      const finding = this.findings.get(control.id);
      if (finding && !finding.wasEnabled && !control.isDisabled) {
        finding.wasEnabled = true;
        finding.origin = [...acted.history];
        finding.tried.clear();
      }
      if (finding) finding.control = { ...control, isWired: control.isWired || finding.control.isWired };
      else if (this.findings.size < MOST_CONTROLS)
        this.findings.set(control.id, {
          control,
          origin: [...acted.history],
          tried: new Set(),
          isBlocked: true,
          wasEnabled: !control.isDisabled,
        });
    }
    if (this.options.reads)
      for (const line of (await acted.ask("read", "html"))?.split("\n") ?? []) this.lines.add(line);
    return this.findings.size > known;
  }

  async #goTo(history: Step[]): Promise<void> {
    if ((await this.#hasBudget()) && inputsIn(this.twins.twin.history) !== inputsIn(history))
      await this.twins.reach(history);
  }

  /** Walks on through the controls that have had no trial, keeping the state that each leaves where that is free. */
  async #tryNew(): Promise<void> {
    const rank = ({ control }: Finding): number =>
      starts(control) ? 0 : !control.isWired ? 4 : control.kind === "surface" ? 3 : UNDOES.test(control.label) ? 2 : 1;
    for (;;) {
      const fresh = this.#pending.filter(({ tried }) => tried.size === 0).sort((a, b) => rank(a) - rank(b));
      if (fresh.length === 0) return;
      for (const finding of fresh) if (this.#pending.includes(finding)) await this.#try(finding, FIRST_WAITS);
      // Those that the walk has hidden or locked are met where they were first seen.
      for (const finding of fresh) {
        if (!finding.isBlocked || !this.#pending.includes(finding)) continue;
        await this.#try(finding, FIRST_WAITS);
        if (!finding.isBlocked || !finding.wasEnabled || finding.tried.has(inputsIn(finding.origin))) continue;
        await this.#goTo(finding.origin);
        await this.#try(finding, FIRST_WAITS);
      }
    }
  }

  async #tryAtOrigin(): Promise<void> {
    for (const finding of this.#hopeful) {
      if (finding.isBlocked || finding.tried.has(inputsIn(finding.origin)) || !this.#hopeful.includes(finding))
        continue;
      this.#retries++;
      await this.#goTo(finding.origin);
      await this.#try(finding, RETRY_WAITS);
    }
    await this.#tryNew();
  }

  /** An editor shows nothing until Run. The dead inputs are tried together, and one by one only if that shows. */
  async #tryWithButtons(): Promise<void> {
    const inputs = this.#hopeful.filter(({ control, isBlocked }) => INPUTS.includes(control.kind) && !isBlocked);
    const buttons = this.live
      .filter(({ control }) => /button|item/.test(control.kind) && !UNDOES.test(control.label))
      .slice(0, MOST_PREFIXES)
      .map(({ control: { id } }): Move => {
        const steps = [...click(id).steps, { do: "wait", ms: 450 } as const];
        return { name: `a new value and a click on ${id}`, steps, isShared: true };
      });
    const shows = async (some: Finding[]): Promise<Effect | undefined> => {
      const { twins } = this;
      await this.#goTo(some[some.length - 1].origin);
      if (!twins.isInStep) await twins.reach(withoutIdling(twins.twin.history));
      const subjects = some.map(({ control }) => control);
      const moves = [...subjects.map((control) => movesFor(control, [])[0]), ...buttons];
      const effect = await twins.run({ subjects, moves, waits: FIRST_WAITS });
      return effect && (await twins.confirms(effect, twins.twin.history)) ? effect : undefined;
    };
    if (buttons.length === 0 || inputs.length === 0 || (inputs.length > 1 && !(await shows(inputs)))) return;
    for (const finding of inputs) if (await this.#hasBudget()) finding.evidence = (await shows([finding]))?.evidence;
  }

  /** Clear needs Run, and a tab needs another tab. */
  async #tryAfterOthers(): Promise<void> {
    const done = new Set<Finding>();
    while (this.#hopeful.length > 0 && done.size < MOST_PREFIXES) {
      const next = this.live.find((finding) => !done.has(finding) && finding.control.kind !== "surface");
      if (!next) return;
      done.add(next);
      if (!(await this.twins.approach(next.control.id))) await this.#goTo(next.origin);
      await this.twins.play(movesFor(next.control, [])[0].steps);
      if (this.twins.isBusy) await this.twins.play([{ do: "wait", ms: 200 }]);
      await this.#discover();
      for (const finding of this.#hopeful.filter(({ tried }) => tried.size > 0)) {
        this.#retries++;
        await this.#try(finding, finding.isBlocked ? FIRST_WAITS : RETRY_WAITS);
      }
      await this.#tryNew();
    }
  }

  async #hasBudget(): Promise<boolean> {
    const { tab } = this.twins.acted;
    this.isCutShort ||=
      this.twins.isOverdue || (await tab.watch(tab.cpuSeconds())) - this.#cpuAtStart > MOST_CPU_SECONDS;
    return !this.isCutShort;
  }

  /** Whether the page answers a click on nothing, as a page-wide counter does. */
  async #answersAnyClick(id: string): Promise<boolean> {
    const { twins } = this;
    if (!(await twins.acted.ask("isOverheard", id))) return false;
    const moves: Move[] = [{ name: "", steps: [{ do: "click beside", id }, { do: "leave" }] }];
    if (this.#needsPlacebo !== undefined) return this.#needsPlacebo;
    this.#needsPlacebo =
      (await twins.run({ subjects: [], moves: [...moves, ...moves], waits: RETRY_WAITS })) !== undefined;
    if (this.#needsPlacebo) await twins.reach(twins.twin.history);
    await twins.approach(id);
    return this.#needsPlacebo;
  }

  async #try(finding: Finding, waits: number[]): Promise<void> {
    const { twins } = this;
    const { control } = finding;
    finding.tried.add(inputsIn(twins.twin.history));
    if (!(await this.#hasBudget()) || !(await twins.approach(control.id))) return;
    finding.isBlocked = false;
    const isClicked = /button|toggle|item/.test(control.kind);
    const moves = movesFor(control, control.kind === "surface" ? await twins.acted.ask("handlesOf", control.id) : []);
    const experiment: Experiment = {
      subjects: [control],
      moves: waits === RETRY_WAITS && control.kind !== "surface" ? moves.slice(0, 1) : moves,
      waits: control.isWired ? waits : [],
      hasPlacebo: isClicked && control.isWired && (await this.#answersAnyClick(control.id)),
    };
    const wasInStep = twins.isInStep;
    const before = [...twins.twin.history];
    let effect = await twins.run(experiment);
    if (effect?.isLate && !wasInStep) {
      // It may be the late effect of a control before this one.
      await twins.reach(before);
      effect = await twins.run(experiment);
    }
    if (!effect && control.kind === "item" && control.hears.some((type) => /over|enter/.test(type)))
      effect = await twins.run({ subjects: [{ ...control, isPlain: true }], moves: hover(control.id), waits: [] });
    if (effect) await this.#accept(finding, effect);
  }

  async #accept(finding: Finding, effect: Effect): Promise<void> {
    const { twins } = this;
    const { acted, twin } = twins;
    const { control } = finding;
    const isStart = starts(control) && this.opening.length === 0;
    const goesOn = (await this.#discover()) || isStart || twin.leadsTo(acted.history);
    const back = effect.isLate ? twin.history : withoutIdling(twin.history);
    if (!(await twins.confirms(effect, goesOn && control.kind !== "surface" ? acted.history : back))) return;
    finding.evidence = effect.evidence;
    if (this.options.stopsAtFirst) return;
    if (isStart) {
      // A start screen may fade out, or count down.
      if (twins.isBusy) await twins.play([{ do: "wait", ms: 600 }]);
      this.opening = [...twin.history];
      await this.#discover();
    } else if (control.kind === "button" && STEPS.test(control.label)) await this.#stepThrough(control.id);
  }

  async #stepThrough(id: string): Promise<void> {
    const { twins } = this;
    let last = "";
    for (let count = 0; count < MOST_STEPS && (await twins.approach(id)); count++) {
      await twins.play(click(id).steps);
      if (twins.isBusy) await twins.play([{ do: "wait", ms: 100 }]);
      await this.#discover();
      const now = JSON.stringify(await twins.acted.digest());
      if (now === last) break;
      last = now;
    }
    this.opening = [...twins.twin.history];
  }
}

/** Long waits at the end of a history are left over from controls that did nothing, and are slow to play again. */
function withoutIdling(history: readonly Step[]): Step[] {
  const from = history.findLastIndex((step) => step.do !== "wait") + 1;
  const idle = history.findIndex((step, index) => index >= from && step.do === "wait" && step.ms === FIRST_WAITS[1]);
  return history.slice(0, idle < 0 || history.length - idle < 8 ? undefined : idle);
}
