import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { fileError, readText } from "../../core/jsonl.ts";
import { writeWhole } from "../../core/write.ts";
import { inlineLibraries, withStorage } from "../../envs/courseware/page/standalone.ts";
import { drawSlide } from "../../envs/courseware/slide/easel.ts";
import { parseSlide } from "../../envs/courseware/slide/parse.ts";
import { type Brief, type Lesson, titleOf } from "../make/brief.ts";
import { classroomOf, type Scene } from "./classroom.ts";
import { type Framed, playerOf, SIGNATURE } from "./player.ts";

interface Context {
  signal?: AbortSignal;
  onWarning?(warning: string): void;
}

const PAGE = "index.html";

export function refuseOthersPage(folder: string): void {
  const page = join(folder, PAGE);
  try {
    if (!statSync(page, { throwIfNoEntry: false }) || readFileSync(page).includes(SIGNATURE)) return;
  } catch (error) {
    throw fileError(page, error);
  }
  throw new InputError(`${page} exists, and is not from this command; choose another --out`);
}

async function readScene(brief: Brief, path: string): Promise<Scene> {
  const [title, text] = [titleOf(brief), await readText(path)];
  if (brief.kind !== "slide") return { title, kind: brief.kind, html: text };
  const parsed = parseSlide(text);
  if (!parsed.slide) throw new InputError(`${path}: ${parsed.problem}`);
  return { title, slide: parsed.slide };
}

async function framed(scene: Scene, { signal, onWarning }: Context): Promise<Framed> {
  const { title } = scene;
  if (scene.slide) return { title, html: String(await drawSlide(scene.slide, "html", signal)), isSlide: true };
  const { html, external } = await inlineLibraries(scene.html, signal);
  for (const url of external) onWarning?.(`${title}: the lesson's page does without ${url}`);
  return { title, html: withStorage(html), isSlide: false };
}

/** From the scenes' files as they are now. */
export async function exportLesson(
  lesson: Lesson & { folder: string },
  paths: string[],
  context: Context,
): Promise<{ page: string; classroom: string }> {
  const scenes = await Promise.all(lesson.scenes.map((brief, index) => readScene(brief, paths[index])));
  const [page, classroom] = [PAGE, "classroom.maic.zip"].map((name) => join(lesson.folder, name));
  await writeWhole(page, [playerOf(lesson, await Promise.all(scenes.map((scene) => framed(scene, context))))]);
  await writeWhole(classroom, [classroomOf(lesson, scenes)]);
  return { page, classroom };
}
