import { click, drag, enter, type Hints, isField, type Move, movesFor } from "./gestures.ts";
import type { Spot } from "./inside/aim.ts";
import type { Control } from "./inside/controls.ts";
import { differing } from "./leads.ts";
import { FRAME_MS, type Step } from "./player.ts";
import { followUpsAmong, leadsOn, rank, starts, stepsOn } from "./roles.ts";
import { runTrial, type Wait } from "./trial.ts";
import type { Twins } from "./twins.ts";

export interface Finding {
  control: Control;
  /** How the page was when the control was first there to be used. None if it never was. */
  origin?: readonly Step[];
  /** What had been done before each of its trials. */
  tried: Set<string>;
  /** It could be operated at some trial. */
  wasReached: boolean;
  /** Set once it has shown an effect. */
  evidence?: string;
  /** What the page threw during a trial of it. */
  error?: string;
  /** Its own looks change when it is used. */
  marksItself?: boolean;
}

const wait = (ms: number, frames?: number): Wait => ({ do: "wait", ms, frames });
const FIRST_WAITS = [wait(450), wait(2000)];
const RETRY_WAITS = [wait(450, 5)];
/** With every frame, for a page that counts frames. */
const LAST_WAITS = [wait(3000, 3000 / FRAME_MS)];
const LOADING_SCREEN = wait(5000, 20);
const MOST_CONTROLS = 80;
const MOST_PREFIXES = 12;
const MOST_STEPS = 12;
const HANDLES = { usual: 10, last: 60 };
const MOST_RETRIES = 80;

const inputsIn = (history: readonly Step[]): string => JSON.stringify(history.filter((step) => step.do !== "wait"));
const firstOnly = (moves: Move[]): Move[] => moves.slice(0, 1);

/** Looks for a state in which each control does something: live in any reachable state is live. */
export class Search {
  readonly findings = new Map<string, Finding>();
  /** What was readable in each state, if that was asked for. */
  readonly texts = new Set<string>();
  usesWebGl = false;
  /** Leads past the start screen, and to the end of a walkthrough. */
  readonly opening: Step[] = [];
  #retries = 0;
  /** Whether a click on nothing has an effect, by what listens to it. */
  readonly #placebos = new Map<string, boolean>();

  constructor(
    readonly twins: Twins,
    readonly hints: Hints,
    readonly options: { reads?: boolean; stopsAtFirst?: boolean },
  ) {}

  get live(): Finding[] {
    return [...this.findings.values()].filter(({ evidence }) => evidence !== undefined);
  }

  #isPending({ evidence, origin }: Finding): boolean {
    if (this.twins.acted.isOverdue || (this.options.stopsAtFirst && this.live.length > 0)) return false;
    return evidence === undefined && origin !== undefined;
  }

  get #pending(): Finding[] {
    return [...this.findings.values()].filter((finding) => this.#isPending(finding));
  }

  /** Dead so far, but with something behind it that another state could wake. */
  get #hopeful(): Finding[] {
    if (this.#retries >= MOST_RETRIES) return [];
    const isIdle = ({ kind, isOptional }: Control): boolean => kind === "surface" && isOptional && this.live.length > 0;
    return this.#pending.filter(({ control, wasReached }) => (control.isWired || !wasReached) && !isIdle(control));
  }

  get #isAnyLocked(): boolean {
    return [...this.findings.values()].some(({ origin }) => origin === undefined);
  }

  async run(): Promise<void> {
    await this.#discover();
    await this.#tryNew();
    if (this.live.length === 0 || this.#pending.some(({ wasReached }) => !wasReached)) await this.#outwait();
    await this.#tryAtOrigin();
    await this.#tryBeforeOthers();
    const known = this.live.length;
    await this.#tryAfterOthers();
    if (this.live.length > known) await this.#tryBeforeOthers();
    await this.#playOn();
    if (this.#isAnyLocked) await this.#outwait();
    if (this.live.length === 0) await this.#tryPatiently();
  }

  async #outwait(): Promise<void> {
    const { acted } = this.twins;
    if (!acted.isBusy || acted.isOverdue) return;
    await acted.play([LOADING_SCREEN]);
    await this.#discover();
    for (const finding of this.#pending) if (!finding.wasReached) await this.#try(finding, FIRST_WAITS);
    await this.#tryNew();
  }

  async #discover(): Promise<void> {
    const { acted } = this.twins;
    for (const control of await acted.ask("controls")) {
      const finding = this.findings.get(control.id) ?? { control, tried: new Set(), wasReached: false };
      if (!this.findings.has(control.id) && this.findings.size >= MOST_CONTROLS) continue;
      this.findings.set(control.id, finding);
      if (!control.isShown) continue;
      const { isWired, isChosen } = finding.control;
      finding.control = { ...control, isWired: control.isWired || isWired, isChosen };
      if (!control.isDisabled) finding.origin ??= acted.history;
    }
    this.usesWebGl ||= acted.pulse.usesWebGl;
    if (this.options.reads) this.texts.add((await acted.ask("read", "html")) ?? "");
  }

  async #goTo(history: readonly Step[] = []): Promise<void> {
    const { acted } = this.twins;
    if (!acted.isOverdue && inputsIn(acted.history) !== inputsIn(history)) await acted.reach(history);
  }

  /** Walks on through the controls that have had no trial, keeping the state that each leaves. */
  async #tryNew(): Promise<void> {
    for (;;) {
      const fresh = this.#pending
        .filter(({ tried }) => tried.size === 0)
        .sort((a, b) => rank(a.control) - rank(b.control));
      if (fresh.length === 0) return;
      for (const finding of fresh) await this.#try(finding, FIRST_WAITS);
      // Those that the walk has hidden or locked are met where they were first seen.
      for (const finding of fresh) {
        if (!finding.wasReached) await this.#try(finding, FIRST_WAITS);
        if (finding.wasReached || !this.#isPending(finding) || finding.tried.has(inputsIn(finding.origin ?? [])))
          continue;
        await this.#goTo(finding.origin);
        await this.#try(finding, FIRST_WAITS);
      }
    }
  }

  /** The walk may have paused or hidden what a control acts on. */
  async #tryAtOrigin(): Promise<void> {
    const originOf = ({ origin = [] }: Finding): string => inputsIn(origin);
    const due = this.#hopeful.filter((finding) => finding.wasReached && !finding.tried.has(originOf(finding)));
    for (const origin of new Set(due.map(originOf))) {
      const findings = due.filter((finding) => originOf(finding) === origin);
      await this.#goTo(findings[0].origin);
      await this.#retryTogether(findings);
    }
    await this.#tryNew();
  }

  /**
   * An editor shows nothing until Run, and a tool nothing until the canvas is used. The dead inputs are tried together,
   * and one by one only if that shows.
   */
  async #tryBeforeOthers(): Promise<void> {
    const { strokes, buttons } = followUpsAmong(this.live.map(({ control }) => control));
    const inputs = this.#hopeful.filter(({ control, wasReached, marksItself }) => {
      const isChoice = this.#isPlainlyTried(control) && (marksItself || strokes.length > 0);
      return wasReached && (isField(control) || isChoice);
    });
    const shows = async (some: Finding[], moves: Move[]): Promise<string | undefined> => {
      if (this.twins.acted.isOverdue) return undefined;
      await this.#goTo(some.at(-1)?.origin);
      await this.twins.acted.approach(some[0].control.id);
      return runTrial(this.twins, { subjects: some.map(({ control }) => control), moves, waits: FIRST_WAITS });
    };
    const use = ({ control }: Finding): Move => movesFor(control, this.hints)[0];
    /** To choose what is chosen changes nothing, so a rival is chosen first, in both tabs. */
    const unchoose = (finding: Finding): Move[] => {
      const alike = [...this.findings.values()].filter(({ control }) => control.kind === finding.control.kind);
      const rival = alike[alike.indexOf(finding) + 1] ?? alike.at(-2);
      return finding.control.isChosen && rival ? [{ ...use(rival), isShared: true }] : [];
    };
    /** An option of a quiz may matter only once there is an answer. */
    const answer = (some: Finding[]): Move[] => {
      const field = [...this.findings.values()].find((each) => each.control.kind === "text" && !some.includes(each));
      return field ? [{ ...use(field), isShared: true }, ...buttons.slice(0, 2)] : [];
    };
    const changed = (some: Finding[]): Move[] => [
      ...(some.length === 1 ? unchoose(some[0]) : []),
      ...some.toSorted((a, b) => rank(b.control) - rank(a.control)).map(use),
      ...strokes,
      ...buttons,
      ...answer(some),
    ];
    if (buttons.length + strokes.length === 0 || inputs.length === 0) return;
    if (inputs.length === 1 || (await shows(inputs, changed(inputs))))
      for (const finding of inputs) finding.evidence = await shows([finding], changed([finding]));
    // A quiz answers every wrong entry alike.
    for (const finding of inputs
      .filter(({ control, evidence }) => !evidence && /text|number/.test(control.kind))
      .slice(0, 3)) {
      const guesses = this.hints.answers.flatMap((answer) => [
        enter(finding.control.id, answer),
        ...buttons.slice(0, 1),
      ]);
      if (guesses.length > 0) finding.evidence = await shows([finding], guesses);
    }
    if (inputs.some(({ evidence }) => evidence)) await this.#discover();
  }

  /** Clear needs Run, and a tab needs another tab. */
  async #tryAfterOthers(): Promise<void> {
    const { acted } = this.twins;
    const done = new Set<Finding>();
    while (this.#hopeful.length > 0 && done.size < MOST_PREFIXES) {
      // Controls that belong together stand together.
      const all = [...this.findings.values()];
      const places = this.#hopeful.map((finding) => all.indexOf(finding));
      const distance = (finding: Finding): number =>
        Math.min(...places.map((at) => Math.abs(at - all.indexOf(finding))));
      const [next] = this.live.filter((finding) => !done.has(finding)).sort((a, b) => distance(a) - distance(b));
      if (!next) return;
      done.add(next);
      if (!(await acted.approach(next.control.id))) await this.#goTo(next.origin);
      const moves = movesFor(next.control, this.hints);
      for (const { steps } of next.control.kind === "select" ? moves : moves.slice(0, 1)) {
        await acted.play([...steps, { do: "lift" }, { do: "leave" }]);
        if (acted.isBusy) await acted.play([wait(200, 4)]);
        await this.#discover();
        await this.#retryTogether(this.#hopeful.filter(({ tried }) => tried.size > 0));
        await this.#tryNew();
      }
    }
  }

  /** A quiz shows its last controls only after several rounds of the others. */
  async #playOn(): Promise<void> {
    const { acted } = this.twins;
    if (this.options.stopsAtFirst) return;
    for (let round = 0; round < MOST_STEPS && this.#isAnyLocked && !acted.isOverdue; round++) {
      const before = await acted.digest();
      for (const { control } of this.live.slice(0, MOST_PREFIXES)) {
        if (!leadsOn(control) || !(await acted.approach(control.id))) continue;
        await acted.play(click(control.id).steps);
        if (acted.isBusy) await acted.play([wait(1500, 2)]);
      }
      if (differing(before, await acted.digest()).length === 0) return;
      await this.#discover();
      await this.#tryNew();
    }
  }

  /** Before a page is called unresponsive, its controls get time, and its drawings many more drags. */
  async #tryPatiently(): Promise<void> {
    const { acted } = this.twins;
    for (const finding of this.#hopeful.slice(0, 4)) {
      const handles = await this.#handlesOf(finding.control, HANDLES.last);
      const drags = handles.slice(HANDLES.usual).flatMap((spot) => drag(finding.control.id, spot));
      if (drags.length > 0) await this.#try(finding, RETRY_WAITS, () => drags);
      if (acted.isBusy) await this.#try(finding, LAST_WAITS, firstOnly);
    }
    await this.#tryNew();
  }

  async #handlesOf({ id, kind, hears }: Control, most: number): Promise<Spot[]> {
    const isPointedAt = kind === "surface" && hears.some((type) => /click|mouse|pointer/.test(type));
    return isPointedAt ? this.twins.acted.ask("handlesOf", id, most) : [];
  }

  /** One move tries it, and it needs no placebo. */
  #isPlainlyTried({ kind, overheardBy = "" }: Control): boolean {
    return kind !== "surface" && !this.#placebos.get(overheardBy);
  }

  /** Most stay dead, so they are tried in one go, and one by one only if that shows. */
  async #retryTogether(findings: Finding[]): Promise<void> {
    const { acted } = this.twins;
    const batch = findings.filter(({ control, wasReached }) => wasReached && this.#isPlainlyTried(control));
    let rest = findings;
    if (batch.length > 1) {
      const [before, subjects] = [acted.history, batch.map(({ control }) => control)];
      const moves = subjects.map((control) => movesFor(control, this.hints)[0]);
      this.#retries++;
      if (await runTrial(this.twins, { subjects, moves, waits: RETRY_WAITS })) await this.#goTo(before);
      else rest = findings.filter((finding) => !batch.includes(finding));
    }
    for (const finding of rest) await this.#retry(finding);
  }

  #retry(finding: Finding): Promise<void> {
    this.#retries++;
    if (!finding.wasReached) return this.#try(finding, FIRST_WAITS);
    return this.#try(finding, RETRY_WAITS, finding.control.kind === "surface" ? undefined : firstOnly);
  }

  /** Whether the page answers a click on nothing, as a page-wide counter does. */
  async #needsPlacebo(control: Control): Promise<boolean> {
    const { id, kind, overheardBy } = control;
    if (overheardBy === undefined || id === "body" || (isField(control) && kind !== "toggle")) return false;
    if (!this.#placebos.has(overheardBy)) {
      const move: Move = { name: "", steps: [{ do: "click beside", id }, { do: "leave" }] };
      const effect = await runTrial(this.twins, { subjects: [], moves: [move, move, move], waits: RETRY_WAITS });
      this.#placebos.set(overheardBy, effect !== undefined);
    }
    return this.#placebos.get(overheardBy) === true;
  }

  async #try(finding: Finding, waits: Wait[], choose = (moves: Move[]): Move[] => moves): Promise<void> {
    const { acted } = this.twins;
    const { control } = finding;
    if (!this.#isPending(finding)) return;
    finding.tried.add(inputsIn(acted.history));
    if (!(await acted.approach(control.id))) return;
    const hasPlacebo = await this.#needsPlacebo(control);
    if (!(await acted.approach(control.id))) return;
    finding.wasReached = true;
    const handles = await this.#handlesOf(control, HANDLES.usual);
    const moves = choose(movesFor(control, this.hints, handles));
    const { lastError } = acted;
    finding.evidence = await runTrial(this.twins, {
      subjects: [control],
      moves,
      waits: control.isWired ? waits : [],
      hasPlacebo,
      onOwnChange: () => (finding.marksItself = true),
    });
    if (acted.lastError !== lastError) finding.error ??= acted.lastError?.text;
    if (!finding.evidence || this.options.stopsAtFirst) return;
    if (starts(control) && this.opening.length === 0) {
      // A start screen may fade out, or count down.
      const pause = acted.isBusy ? [wait(600)] : [];
      this.opening.push(...click(control.id).steps, ...pause);
      await acted.play(pause);
    }
    await this.#discover();
    if (control.kind === "select") await this.#repeat(moves.slice(1));
    else if (stepsOn(control)) {
      const played = await this.#repeat(Array(MOST_STEPS).fill(click(control.id)));
      this.opening.push(...click(control.id).steps, ...played);
    }
  }

  /** Goes on through a walkthrough or a menu while that changes anything, for the controls and the text on the way. */
  async #repeat(moves: Move[]): Promise<Step[]> {
    const { acted } = this.twins;
    const from = acted.history.length;
    for (const { steps } of moves) {
      const before = await acted.digest();
      await acted.play(steps);
      if (acted.isBusy) await acted.play([wait(400, 2)]);
      if (acted.isOverdue || differing(before, await acted.digest()).length === 0) break;
      await this.#discover();
    }
    return acted.history.slice(from);
  }
}
