import type { Layer, Paint, Rect } from "./paint.ts";

/** A stretch of text in one style. */
export interface Run {
  /** It starts with a line break if it starts a paragraph, a cell or a label. */
  text: string;
  lines: Rect[];
  /** As drawn, in px. */
  size: number;
  isBold: boolean;
  /** A subscript or a superscript. */
  isScript: boolean;
  /** Upside down, mirrored, or made to run from right to left. */
  isReversed: boolean;
  /** Its row and its place in the row, in a table. */
  cell?: [number, number];
  /** Against what lies behind it, from 1 to 21. */
  contrast: number;
  /** The share of it that later elements hide, and their indexes. */
  hidden: number;
  hiddenBy: number[];
  /** Lines that are drawn through it, and charts whose bars or slices lie behind it. */
  crossedBy: number[];
  /** It is a chart's, and lies on that chart's own bars or slices. */
  isOnOwnData: boolean;
}

export interface Drawn {
  rect: Rect;
  runs: Run[];
  /** Its fill, stroke or marks can be told from what is behind it. */
  stands: boolean;
  /** It fills its corners; and nothing shows through it. */
  isRectangle: boolean;
  isOpaque: boolean;
  hidden: number;
  hiddenBy: number[];
  /** Points along a line. */
  trail: [number, number][];
  emptyCells: Rect[];
  hasBadFormula: boolean;
}

/** What each element of the slide that is shown has drawn. */
export function measure(paint: (frames: HTMLElement[]) => Paint): Drawn[] {
  const SHARES = [0.1, 0.3, 0.5, 0.7, 0.9];
  /** Letters, with no long gap and nothing that only takes up room. */
  const WORDS =
    /[^\s\p{Cf}\p{Cc}\u2800\u3164\uffa0\u115f\u1160]+(?:(?:[ \n\t]{1,200}|\s{1,2})[^\s\p{Cf}\p{Cc}\u2800\u3164\uffa0\u115f\u1160]+)*/gu;
  const MOST = { lines: 40, samples: 24, letters: 200 };
  /** So small a change of a channel cannot be seen. A chart's marks and a picture must do better. */
  const FAINT = { plain: 3, content: 16 };

  const [background, ...frames] = [...(document.getElementById("slide") as HTMLElement).children] as HTMLElement[];
  const { layers, near, probe, colourOf, opacityOf, rectOf, holds } = paint([background, ...frames]);
  const hullOf = (rects: Rect[]): Rect =>
    rects.reduce((a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])]);
  const isMark = ({ part }: Layer): boolean => part.hasAttribute("ecmeta_ssr_type");

  const trails = layers
    .filter(({ index }) => frames[index]?.classList.contains("line"))
    .map((layer) => {
      const path = layer.part as SVGPathElement;
      const { offsetLeft, offsetTop } = frames[layer.index];
      const length = path.getTotalLength();
      const count = Number.isFinite(length) ? Math.min(200, Math.ceil(length / 7)) : 0;
      const isStraight = /^M\S+ L\S+$/.test(path.getAttribute("d") ?? "");
      const [from, to] = isStraight && count > 0 ? [0, length].map((at) => path.getPointAtLength(at)) : [];
      const points = Array.from({ length: count && count + 1 }, (_, step): [number, number] => {
        const share = step / count;
        const { x, y } = from
          ? { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) }
          : path.getPointAtLength(length * share);
        return [Math.round(x + offsetLeft), Math.round(y + offsetTop)];
      });
      return { ...layer, points };
    });

  /** Lines that can be seen where they pass through the letters. */
  function crossing(lines: Rect[], size: number, around: Layer[]): number[] {
    const cores = lines.map(
      ([left, top, right, bottom]): Rect => [left + 3, top + size / 4, right - 3, bottom - size / 4],
    );
    const [left, top, right, bottom] = hullOf(cores);
    const strikes = ({ index, stroke }: Layer, [x, y]: number[]): boolean => {
      if (!stroke || !cores.some((core) => holds(core, x, y))) return false;
      return (
        probe(
          around.filter((layer) => layer.index !== index),
          index,
          x,
          y,
        ).contrast(stroke) > 1.5
      );
    };
    return trails
      .filter(({ reach }) => reach[0] <= right && reach[2] >= left && reach[1] <= bottom && reach[3] >= top)
      .filter((trail) => trail.points.some((point) => strikes(trail, point)))
      .map(({ index }) => index);
  }

  function looksOf(index: number, owner: Element, style: CSSStyleDeclaration, lines: Rect[], size: number) {
    const around = near(hullOf(lines));
    const ink = colourOf(
      owner instanceof SVGElement ? style.fill : style.color,
      style.visibility === "visible" ? opacityOf(owner) : 0,
    );
    const samples = lines.slice(0, MOST.lines).flatMap(([left, top, right, bottom]) => {
      const isUpright = bottom - top > 2.5 * size;
      const count = Math.max(
        1,
        Math.min(MOST.samples, Math.round((isUpright ? bottom - top : right - left) / (1.2 * size + 1))),
      );
      return Array.from({ length: count }, (_, step) => {
        const [along, aside] = [(step + 0.5) / count, [0.5, 0.3, 0.7][step % 3]];
        const [u, v] = isUpright ? [aside, along] : [along, aside];
        return probe(around, index, left + u * (right - left), top + v * (bottom - top));
      });
    });
    const hidden = samples.filter(({ clear }) => clear < 0.4);
    // What is hidden is one fault, and not a faint colour too.
    const contrasts = samples.filter(({ clear }) => clear >= 0.4).map(({ contrast }) => contrast(ink));
    const charts = samples.flatMap(({ below }) => below.slice(-1).filter(isMark)).map((layer) => layer.index);
    return {
      contrast: contrasts.sort((a, b) => a - b)[Math.floor(contrasts.length / 4)] ?? 21,
      hidden: hidden.length / samples.length,
      hiddenBy: [...new Set(hidden.flatMap(({ above }) => above.map((layer) => layer.index)))],
      crossedBy: [...new Set([...crossing(lines, size, around), ...charts.filter((other) => other !== index)])],
      isOnOwnData: charts.includes(index),
    };
  }

  function runsOf(frame: HTMLElement, index: number): Run[] {
    const runs: Run[] = [];
    const range = new Range();
    const walker = document.createTreeWalker(frame, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    const formula = frame.querySelector<HTMLElement>(".formula");
    const turn = Number.parseFloat(frame.style.rotate || "0");
    const isSlanted = turn % 90 !== 0;
    const [across, down = across] = (frame.style.scale || "1").split(" ").map(Number);
    const isReversed =
      across !== down || down * Math.cos((turn * Math.PI) / 180) < -0.5 || /\u202e/.test(frame.textContent ?? "");
    let block: Element | null = null;
    let lead = "";
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node.nodeName === "BR") lead = "\n";
      if (!(node instanceof Text) || !node.parentElement) continue;
      const { data, parentElement: owner } = node;
      const style = getComputedStyle(owner);
      const fontSize = Number.parseFloat(style.fontSize) * Number(formula?.style.scale ?? 1);
      // The box around slanted or widely spaced letters is mostly empty, so each is measured by itself.
      const isByLetter =
        (isSlanted || Number.parseFloat(style.letterSpacing) > fontSize) && data.length <= MOST.letters;
      const parts = [...data.matchAll(isByLetter ? /\S/gu : WORDS)];
      const lines = parts.flatMap(({ index: start, 0: words }) => {
        range.setStart(node, start);
        range.setEnd(node, start + words.length);
        return [...range.getClientRects()].filter(({ width }) => width > 0).map(rectOf);
      });
      if (lines.length === 0) {
        lead ||= /\s/.test(data) ? " " : "";
        continue;
      }
      const last = block;
      block = owner.closest("p, li, td, div, section, blockquote, text, h1, h2, h3, h4, h5, h6");
      const td = owner.closest("td");
      // Letters that are squeezed on top of each other cannot be read at any size.
      const length = lines.reduce(
        (total, [left, top, right, bottom]) => total + Math.max(right - left, bottom - top),
        0,
      );
      const size = Math.min(fontSize, (4 * length) / (data.replace(/[\s\p{Cf}\p{M}]/gu, "").length || 1));
      runs.push({
        text: (block === last ? lead : "\n") + data.replace(/\s+/g, " "),
        lines: lines.map((line) => line.map((value) => Math.round(10 * value) / 10) as Rect),
        size,
        isBold: Number(style.fontWeight) >= 600,
        isScript: owner.closest("sub, sup") !== null,
        isReversed,
        cell: td ? [(td.parentElement as HTMLTableRowElement).rowIndex, td.cellIndex] : undefined,
        ...looksOf(index, owner, style, lines, size),
      });
      lead = "";
    }
    return runs;
  }

  function bodyOf(frame: HTMLElement, own: Layer[], runs: Run[]): Rect {
    const marks = own.filter(isMark);
    if (marks.length > 0) return hullOf([...marks.map(({ rect }) => rect), ...runs.flatMap(({ lines }) => lines)]);
    const body = frame.querySelector(frame.matches(".shape, .line") ? ".paint" : ".prose, table, .formula") ?? frame;
    return rectOf(body.getBoundingClientRect());
  }

  return frames.map((frame, index) => {
    const own = layers.filter((layer) => layer.index === index);
    const runs = runsOf(frame, index);
    const rect = bodyOf(frame, own, runs);
    const spot = ([left, top, right, bottom]: Rect, u: number, v: number): [number, number] => [
      left + u * (right - left),
      top + v * (bottom - top),
    ];
    const others = near(rect).filter((layer) => layer.index !== index);
    const [isChart, isPicture] = [frame.matches(".chart"), frame.matches(".image, .video")];
    const grid = SHARES.flatMap((u) => SHARES.map((v) => spot(rect, u, v)));
    const shows = (layer: Layer): boolean => {
      const behind = near(layer.reach).filter(
        (each) => each.index < index || (each.index === index && isChart && !isMark(each)),
      );
      const least = isChart || (isPicture && !layer.isUnknown) ? FAINT.content : FAINT.plain;
      return [0.5, 0.1, 0.9, 0.3, 0.7].some((u) =>
        [0.5, 0.1, 0.9].some((v) => {
          const point = spot(layer.rect, u, v);
          const [fill, { change }] = [layer.at(...point), probe(behind, index, ...point)];
          if (layer.isUnknown && fill) return fill[3] >= 0.1;
          return [fill, layer.stroke].some((ink) => ink && change(ink) >= least);
        }),
      );
    };
    const hasExtent = Math.max(rect[2] - rect[0], rect[3] - rect[1]) >= 1;
    const isCovered = others.some((layer) => layer.index > index);
    // A tint over a picture is design.
    const hidden = isCovered
      ? grid.map((point) => probe(others, index, ...point)).filter(({ clear }) => clear < (isPicture ? 0.05 : 0.4))
      : [];
    const body = frame.matches(".shape, .text") ? own[0] : undefined;
    return {
      rect,
      runs,
      stands: hasExtent && (isChart ? own.filter(isMark) : own).some(shows),
      isRectangle: [0.12, 0.88].every((u) => [0.12, 0.88].every((v) => body?.isInside(...spot(rect, u, v)) ?? false)),
      isOpaque: (body?.at(...spot(rect, 0.5, 0.5))?.[3] ?? 0) > 0.95,
      hidden: hidden.length / grid.length,
      hiddenBy: [...new Set(hidden.flatMap(({ above }) => above.map((layer) => layer.index)))],
      trail: trails.find((trail) => trail.index === index)?.points ?? [],
      emptyCells: [...frame.querySelectorAll("td")]
        .filter(({ textContent }) => !textContent?.trim())
        .map((td) => rectOf(td.getBoundingClientRect())),
      hasBadFormula: frame.querySelector(".katex-error") !== null,
    };
  });
}
