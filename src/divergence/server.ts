import { ContextLimitError, InputError, ProviderError } from "../core/errors.ts";
import type { Message } from "../core/messages.ts";
import { type ChatConnection, connectChat } from "../models/openai.ts";
import { type ModelSettings, withExtra } from "../models/settings.ts";
import { type Decoding, decodingOf } from "./decoding.ts";

/** How a request may use the prefix cache: it shares one only with requests of its `salt`, and none if `isCold`. */
export interface CacheUse {
  salt: string;
  isCold?: boolean;
}

/** From the most that a request can ask for to the least, for servers that refuse what they do not know. */
const DIALECTS = [20, 5, 0].flatMap((listed) => [true, false].map((steersCache) => ({ listed, steersCache })));

/** A model on an OpenAI-compatible server, decoded greedily. */
export class Server {
  readonly #connection: ChatConnection;
  #dialect: (typeof DIALECTS)[number] | undefined;

  constructor(
    readonly model: string,
    readonly settings: ModelSettings,
    readonly signal?: AbortSignal,
  ) {
    this.#connection = connectChat(model, { ...settings, temperature: 0, extra: undefined });
  }

  get url(): URL {
    return this.#connection.endpoint.url;
  }

  async decode(messages: Message[], { salt, isCold }: CacheUse): Promise<Decoding> {
    const { endpoint, wire } = this.#connection;
    let refusal: unknown;
    for (const dialect of this.#dialect ? [this.#dialect] : DIALECTS) {
      const body = {
        ...wire.write({ messages, tools: [] }),
        ...(dialect.listed > 0 && { logprobs: true, top_logprobs: dialect.listed }),
        // The first is vLLM's, and the second llama.cpp's.
        ...(dialect.steersCache && { cache_salt: salt, cache_prompt: isCold ? false : undefined }),
      };
      try {
        const read = (json: unknown): Decoding => decodingOf(json, wire.read(json));
        const decoding = await endpoint.post(withExtra(body, this.settings), read, this.signal);
        this.#dialect = dialect;
        return decoding;
      } catch (error) {
        if (error instanceof ContextLimitError)
          throw new InputError(`a prompt does not fit ${this.model} (${error.message}); lower --words`);
        if (!(error instanceof ProviderError && [400, 422].includes(error.status ?? 0))) throw error;
        refusal = error;
      }
    }
    throw refusal;
  }

  close(): Promise<void> {
    return this.#connection.endpoint.close();
  }
}
