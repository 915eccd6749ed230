export const code = (text) => `\`${text}\``;

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** As GitHub names a heading. */
export const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

export function table(head, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length > 0 && [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

/** Blocks may be nested in lists, and one that is false is left out. */
export const page = (...blocks) =>
  `${['<!-- Written by "npm run docs". Change the code, not this page. -->', ...blocks.flat(Infinity).filter(Boolean)].join("\n\n")}\n`;
