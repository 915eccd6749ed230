import { FIDELITY, LAYOUT, type Rubric } from "../judge.ts";

export const VISUAL: Rubric = {
  task: "You grade the look of an interactive teaching page. The image is its desktop view, after its start control was pressed.",
  grades: {
    layout: LAYOUT,
    readability: [
      "no text can be read",
      "most text is too small, too faint or covered",
      "important labels or values are hard to read",
      "readable, but dense or without a clear order of headings",
      "easy to read, with one weak label",
      "every label, value and unit is read at a glance",
    ],
    aesthetics: [
      "broken or empty",
      "clashing colours or stray fragments",
      "the browser's defaults, with no design",
      "consistent but plain",
      "a deliberate palette and finished controls",
      "as polished as a published course, with graphics that carry meaning",
    ],
  },
};

export const CONTENT: Rubric = {
  task: "You grade the content of an interactive teaching page, from its brief, its source without styles, and a probe's record of which controls work. A control that the probe found dead does not work, whatever the source says.",
  grades: {
    fidelity: FIDELITY,
    pedagogy: [
      "nothing can be learnt",
      "facts or controls with no explanation",
      "an explanation that the interaction does not support",
      "the interaction shows the idea, but gives no guidance",
      "guidance and feedback, with one gap",
      "it leads from a prediction through a trial to an explanation",
    ],
    correctness: [
      "the central claim is false",
      "the model or formula is wrong",
      "the idea is right, but values or units are wrong",
      "right in the main, with a misleading simplification or an unhandled case",
      "right, with one imprecise wording",
      "every formula, value, unit and limit that you checked is right",
    ],
  },
};

export const viewportRubric = (view: string): Rubric => ({
  task: `The first image is a page on a desktop, and the second is the same page on a ${view}. Grade only what got worse. Content that has moved below the fold is not missing.`,
  isSeverity: true,
  grades: {
    missing: ["nothing is lost", "a minor element is lost or cut", "a control or the main figure is lost"],
    occlusion: ["no new overlap", "a new overlap that leaves all usable", "a new overlap that hides text or a control"],
    scaling: ["it fits", "cramped, or somewhat too wide", "too small to use, or far too wide"],
  },
});
