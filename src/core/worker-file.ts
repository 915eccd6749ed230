/** A worker cannot load TypeScript, so its file is the built one, also for tests that import the source. */
export function workerFile(path: string): URL {
  return new URL(`../../dist/${path}.js`, import.meta.url);
}
