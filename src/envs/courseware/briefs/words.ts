export const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];

/** One text in both languages. */
export type Words = `${string}|${string}`;

export const inLanguage = (lang: Language, words: Words): string => words.split("|")[LANGUAGES.indexOf(lang)];

/** Chooses between two wordings, which may hold any character. */
export type Say = (en: string, zh: string) => string;

export const sayIn =
  (lang: Language): Say =>
  (en, zh) =>
    lang === "en" ? en : zh;
