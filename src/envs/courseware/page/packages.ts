import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { cachePath } from "../../../core/cache.ts";
import { messageOf } from "../../../core/errors.ts";
import { entryOf } from "../../../core/lists.ts";

/** A cache of unpacked npm packages, filled by the user's own npm. Nothing in them is run outside the browser. */

const NAME = /^(?:@[a-z0-9][\w.-]{0,60}\/)?[a-z0-9][\w.-]{0,80}$/i;
/** Nothing that npm could read as a path, a URL, an archive or another package. */
const VERSION = /^(?:latest|next|[\^~v]?\d{1,5}(?:\.(?:\d{1,5}|x)){0,2}(?:-[a-z]+(?:[.-]?\d+)*)?)$/i;
const DOWNLOAD_MS = 180_000;

const asked = new Map<string, Promise<string | undefined>>();

async function download(cache: string, spec: string, folder: string): Promise<string | undefined> {
  await mkdir(cache, { recursive: true });
  const draft = await mkdtemp(join(cache, ".draft-"));
  try {
    const args = ["pack", "--ignore-scripts", "--loglevel=error", "--pack-destination", draft, "--", spec];
    await promisify(execFile)("npm", args, { cwd: draft, timeout: DOWNLOAD_MS });
    const [archive] = await readdir(draft);
    const files = join(draft, "files");
    await mkdir(files);
    const { extract } = await import("tar");
    const isFile = (_: string, entry: object): boolean => "type" in entry && entry.type === "File";
    await extract({ file: join(draft, archive), cwd: files, strip: 1, filter: isFile });
    // Another process may have been faster.
    await rename(files, folder).catch((error: unknown) => (existsSync(folder) ? undefined : Promise.reject(error)));
    return folder;
  } catch (error) {
    if (/code (?:E404|ETARGET)/.test(messageOf(error))) return undefined;
    throw new Error(`npm could not fetch ${spec}: ${/code (\w+)/.exec(messageOf(error))?.[1] ?? "it failed"}`);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** The package's folder, or undefined if there is no such package. Throws if that cannot be told. */
export async function packageFolder(name: string, version: string): Promise<string | undefined> {
  if (!NAME.test(name) || !VERSION.test(version)) return undefined;
  const cache = cachePath("libraries");
  const folder = join(cache, `${name.replace("/", "+")}@${version}`);
  if (existsSync(folder)) return folder;
  return entryOf(asked, folder, () =>
    download(cache, `${name}@${version}`, folder).catch((error: unknown) => {
      asked.delete(folder);
      throw error;
    }),
  );
}
