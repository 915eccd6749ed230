import { ContextLimitError, ProviderError, StopError } from "../core/errors.ts";

export { ProviderError };

export const CONTEXT =
  /context[ _-]?(?:length|size|window|limit)|(?:prompt|input|request)(?: is)? too long|max(?:imum)?[ _]model[ _]len|maximum (?:prompt|input) length|input token count.{0,40}exceeds|too many (?:input |prompt )?tokens|`inputs` tokens \+/i;
const MODERATION = /moderation|flagged|content[ _-]?(?:policy|filter)/i;
const QUOTA =
  /insufficient[_ ](?:quota|balance|credit)|exceeded your current quota|credit balance|billing[_ ]hard[_ ]limit|quota (?:is |has been )?(?:exhausted|spent)/i;

function detailOf(body: string): string {
  let detail: unknown = body;
  try {
    const { error, message } = JSON.parse(body);
    detail = error?.message ?? error ?? message ?? body;
  } catch {
    // Not JSON: the text is the detail.
  }
  return (typeof detail === "string" ? detail : JSON.stringify(detail))
    .slice(0, 300)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

function secondsOf(retryAfter: string | undefined): number | undefined {
  if (!retryAfter) return undefined;
  const seconds = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

/** What a reply with an error in it means for the work. */
export function errorFor(status: number, body: string, retryAfter?: string): Error {
  const start = body.slice(0, 2000);
  const message = `HTTP ${status}: ${detailOf(body)}`;
  if (status === 403 && MODERATION.test(start)) return new ProviderError(message, false, status);
  if (status === 401 || status === 403) return new StopError(`the server refused the key (${message})`);
  const wait = secondsOf(retryAfter);
  // A quota that comes back within a stated time is only a rate limit.
  if (status === 402 || (QUOTA.test(start) && wait === undefined))
    return new StopError(`the quota is spent (${message})`);
  if (status === 404 || status === 405 || (status >= 300 && status < 400)) {
    return new StopError(
      `the server knows no such model or address (${message}); check the model's name and --base-url`,
    );
  }
  if (status === 413 || (status !== 429 && status < 500 && CONTEXT.test(start)))
    return new ContextLimitError(detailOf(body));
  const canRetry = status < 300 || status >= 500 || [408, 409, 425, 429].includes(status);
  return new ProviderError(message, canRetry, status, wait);
}
