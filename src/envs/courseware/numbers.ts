const NUMBER = /(?:(?<![\d)])[-−])?(?:(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)/g;

export interface Shown {
  value: number;
  /** Half a unit of its last digit. */
  slack: number;
}

export function numbersIn(text: string): Shown[] {
  return [...text.matchAll(NUMBER)].map(([written]) => ({
    value: Number(written.replaceAll(",", "").replace("−", "-")),
    slack: 0.5 * 10 ** -(written.split(".")[1]?.length ?? 0) + 1e-9,
  }));
}

export const withoutNumbers = (text: string): string => text.replace(NUMBER, "");
