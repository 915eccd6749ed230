import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import Database from "libsql";
import { z } from "zod";
import { InputError, messageOf } from "../../core/errors.ts";
import { parseStored } from "../../core/formats.ts";
import { bestBy, entryOf, sum } from "../../core/lists.ts";
import { FORMAT } from "../../core/task.ts";
import { writeError } from "../../core/write.ts";
import type { PageKind } from "../../envs/courseware/briefs/prompts.ts";
import { wordsOf } from "./words.ts";

/** The index of scaffolds: one SQLite file with the pages themselves, and FTS5 over their words. */

const APPLICATION_ID = 0x67796d73;
const TABLES = `
CREATE TABLE files (file TEXT PRIMARY KEY, hash TEXT NOT NULL, page INTEGER, refusal TEXT) WITHOUT ROWID;
CREATE TABLE pages (id INTEGER PRIMARY KEY, file TEXT, title TEXT, kind TEXT, sliders INTEGER, words TEXT);
CREATE TABLE sources (id INTEGER PRIMARY KEY, html BLOB);
CREATE TABLE counts (word TEXT PRIMARY KEY, pages INTEGER) WITHOUT ROWID;
CREATE VIRTUAL TABLE search USING fts5(words, content='', contentless_delete=1, detail=none, tokenize=ascii);
PRAGMA application_id = ${APPLICATION_ID};
PRAGMA user_version = ${FORMAT};`;

/** No word is empty, so this one can count all pages. */
const EVERY_PAGE = "";
const MOST_WORDS = { page: 400, query: 24 };
/** A search starts from each of so many of the rarest words, and each of its steps takes so many pages. */
const [STARTS, TAKEN] = [4, 8];

export interface Scaffold {
  file: string;
  title: string;
  kind: PageKind;
  sliders: number;
  /** What a learner reads. */
  text: string;
  html: string;
}

export interface Query {
  kind: PageKind;
  text: string;
  /** Where the brief says how many. */
  sliders?: number;
}

export interface Match extends Pick<Scaffold, "file" | "title" | "html"> {
  /** From 0 to 1: the share of the query's words that the page has, rare ones weighing more, times its structure's fit. */
  similarity: number;
}

type Row = Pick<Scaffold, "file" | "title" | "sliders"> & { id: number; words: string };

/** Tied to its kind, a word leads only to pages of that kind. */
const termOf = (kind: PageKind, word: string): string => `${kind}0${word}`;

export class ScaffoldIndex {
  readonly #statements = new Map<string, Database.Statement>();

  private constructor(readonly database: Database.Database) {}

  static open(path: string, { creates = false } = {}): ScaffoldIndex {
    if (!creates && !existsSync(path))
      throw new InputError(`${path}: no such index; make it with "gymsmith course index DIR --out ${path}"`);
    let index: ScaffoldIndex | undefined;
    try {
      if (creates) mkdirSync(dirname(path), { recursive: true });
      // With "./", no name is taken for a URL or for ":memory:".
      index = new ScaffoldIndex(new Database(path.startsWith("/") ? path : `./${path}`));
      index.#check(path, creates);
      return index;
    } catch (error) {
      index?.close();
      const known = writeError(path, error);
      throw known instanceof InputError ? known : new InputError(`${path}: no index of scaffolds: ${messageOf(error)}`);
    }
  }

  #check(path: string, creates: boolean): void {
    this.database.exec("PRAGMA busy_timeout = 60000");
    const isEmpty = (): boolean => this.#all("SELECT 1 FROM sqlite_schema LIMIT 1").length === 0;
    if (creates) this.together(() => isEmpty() && this.database.exec(TABLES));
    const [{ id, format }] = this.#all<{ id: number; format: number }>(
      "SELECT application_id AS id, user_version AS format FROM pragma_application_id, pragma_user_version",
    );
    if (id !== APPLICATION_ID) throw new Error("it is another program's file");
    parseStored({ place: path, value: { format } }, z.unknown());
  }

  #prepared(sql: string): Database.Statement {
    return entryOf(this.#statements, sql, () => this.database.prepare(sql));
  }

  #all<T>(sql: string, ...values: unknown[]): T[] {
    return this.#prepared(sql).all(values) as T[];
  }

  #run(sql: string, ...values: unknown[]): number {
    return Number(this.#prepared(sql).run(values).lastInsertRowid);
  }

  /** All of `work` is stored, or none. */
  together(work: () => unknown): void {
    if (this.database.inTransaction) work();
    else this.database.transaction(work).immediate();
  }

  #count(words: string[], change: number): void {
    this.#run(
      `INSERT INTO counts SELECT value, ? FROM json_each(?) WHERE true
       ON CONFLICT DO UPDATE SET pages = pages + excluded.pages`,
      change,
      JSON.stringify([EVERY_PAGE, ...words]),
    );
  }

  /** What became of a file with this content, if it has been met. */
  known(file: string, hash: string): { refusal: string | null } | undefined {
    return this.#all<{ refusal: string | null }>(
      "SELECT refusal FROM files WHERE file = ? AND hash = ?",
      file,
      hash,
    )[0];
  }

  /** Takes the place of whatever `file` was before. A string says why the page is no scaffold. */
  put(file: string, hash: string, page: Omit<Scaffold, "file"> | string): void {
    this.together(() => {
      for (const { id, words } of this.#all<Row>(
        "SELECT id, words FROM files f JOIN pages ON id = page WHERE f.file = ?",
        file,
      )) {
        this.#count(JSON.parse(words), -1);
        for (const table of ["pages", "sources", "search"]) this.#run(`DELETE FROM ${table} WHERE rowid = ?`, id);
      }
      const [id, refusal] = typeof page === "string" ? [null, page] : [this.#add({ ...page, file }), null];
      this.#run("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", file, hash, id, refusal);
    });
  }

  #add({ file, title, kind, sliders, text, html }: Scaffold): number {
    const words = wordsOf(`${title} ${text}`).slice(0, MOST_WORDS.page);
    const id = this.#run(
      "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?)",
      file,
      title,
      kind,
      sliders,
      JSON.stringify(words),
    );
    this.#run("INSERT INTO sources VALUES (?, ?)", id, deflateSync(html));
    this.#run("INSERT INTO search (rowid, words) VALUES (?, ?)", id, words.map((word) => termOf(kind, word)).join(" "));
    this.#count(words, 1);
    return id;
  }

  #pagesWith(word: string): number {
    return this.#all<{ pages: number }>("SELECT pages FROM counts WHERE word = ?", word)[0]?.pages ?? 0;
  }

  get size(): number {
    return this.#pagesWith(EVERY_PAGE);
  }

  /**
   * Ranking every page that shares a word would take time in step with the index. So words are added, rarest first,
   * for as long as some page has them all, and only the pages that are met on the way are ranked.
   */
  #candidates(kind: PageKind, rarestFirst: string[]): Row[] {
    const ids = new Set<number>();
    const having = (words: string[]): number => {
      const terms = words.map((word) => `"${termOf(kind, word)}"`).join(" ");
      const rows = this.#all<{ id: number }>(`SELECT rowid AS id FROM search(?) LIMIT ${TAKEN}`, terms);
      for (const { id } of rows) ids.add(id);
      return rows.length;
    };
    const present = rarestFirst.filter((word) => having([word]) > 0);
    for (const start of present.slice(0, STARTS)) {
      const held = [start];
      let left = having(held);
      for (const word of present) {
        if (left < TAKEN) break;
        const found = word === start ? 0 : having([...held, word]);
        if (found === 0) continue;
        held.push(word);
        left = found;
      }
    }
    return this.#all("SELECT * FROM pages WHERE id IN (SELECT value FROM json_each(?))", JSON.stringify([...ids]));
  }

  nearest({ kind, text, sliders }: Query): Match | undefined {
    const { size } = this;
    const asked = wordsOf(text)
      .slice(0, MOST_WORDS.query)
      .map((word) => ({ word, pages: this.#pagesWith(word) }))
      .map(({ word, pages }) => ({ word, pages, weight: Math.log(1 + size / Math.max(1, pages)) }));
    const known = asked.filter(({ pages }) => pages > 0).sort((a, b) => a.pages - b.pages);
    const rows = this.#candidates(
      kind,
      known.map(({ word }) => word),
    );
    if (rows.length === 0) return undefined;
    const total = sum(asked.map(({ weight }) => weight));
    const scored = rows.map((row) => {
      const words = new Set<string>(JSON.parse(row.words));
      const shared = sum(known.map(({ word, weight }) => (words.has(word) ? weight : 0)));
      const [few, many] = [row.sliders, sliders ?? row.sliders].sort((a, b) => a - b);
      return { ...row, similarity: ((shared / total) * (few + 1)) / (many + 1) };
    });
    const { id, file, title, similarity } = bestBy(scored, ({ similarity }) => similarity);
    const [{ html }] = this.#all<{ html: ArrayBuffer }>("SELECT html FROM sources WHERE id = ?", id);
    return { file, title, similarity, html: inflateSync(html).toString() };
  }

  close(): void {
    this.database.close();
  }
}
