/** Settings that change what a model replies. A run records them, and resumes only with the same. */
export interface Sampling {
  temperature?: number;
  topP?: number;
  /** For one reply. */
  maxTokens?: number;
  /** Each request gets a seed of its own, hashed from this one. */
  seed?: number;
  /** "text" describes tools in the prompt and reads calls from the reply, for servers that drop them. */
  tools?: "native" | "text";
  /** Added to every request's body. A null takes a field out. */
  extra?: Record<string, unknown>;
}

export interface Connection {
  baseUrl?: string;
  apiKey?: string;
  /** Seconds for one request. The default is 3600. */
  timeout?: number;
  /** Further tries after a provider's error. The default is 5. */
  retries?: number;
  /** Seconds that one request may spend waiting between its tries. The default is 600. */
  maxWait?: number;
  onWarning?(warning: string): void;
}

export interface ModelSettings extends Sampling, Connection {}

/** The judge shares the policy's server only with the same provider: one's key must never go to the other's server. */
export function judgeConnection(
  given: Connection & { policy?: string; judge?: string; judgeBaseUrl?: string },
): Connection {
  const { policy = "", judge, judgeBaseUrl, baseUrl, timeout, retries, maxWait } = given;
  const provider = /^(?:openai|anthropic):/.exec(policy)?.[0] ?? "";
  return { baseUrl: judgeBaseUrl ?? (judge?.startsWith(provider) ? baseUrl : undefined), timeout, retries, maxWait };
}

export function withExtra(body: Record<string, unknown>, { extra }: Sampling): Record<string, unknown> {
  return extra ? Object.fromEntries(Object.entries({ ...body, ...extra }).filter(([, value]) => value !== null)) : body;
}
