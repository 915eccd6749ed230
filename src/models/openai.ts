import { InputError } from "../core/errors.ts";
import type { Model, ModelRequest } from "../core/model.ts";
import { Endpoint, endpointOf } from "./http.ts";
import { ChatWire } from "./openai-wire.ts";
import { ProviderError } from "./provider-error.ts";
import type { ModelSettings } from "./settings.ts";

export interface ChatConnection {
  endpoint: Endpoint;
  wire: ChatWire;
}

export function connectChat(model: string, settings: ModelSettings): ChatConnection {
  const baseUrl = settings.baseUrl || process.env.OPENAI_BASE_URL;
  const apiKey = (settings.apiKey ?? process.env.OPENAI_API_KEY)?.trim();
  if (!baseUrl && !apiKey)
    throw new InputError(`openai:${model} needs OPENAI_API_KEY, or --base-url for a server of your own`);
  const url = endpointOf(baseUrl || "https://api.openai.com/v1", "/chat/completions");
  const endpoint = new Endpoint(url, apiKey ? { authorization: `Bearer ${apiKey}` } : {}, { ...settings, apiKey });
  // OpenAI's reasoning models refuse the older name, and some other servers ignore the newer one.
  const isOpenAi = /(?:^|\.)openai\.(?:azure\.)?com$/.test(url.hostname);
  return { endpoint, wire: new ChatWire(model, settings, isOpenAi ? "max_completion_tokens" : "max_tokens") };
}

export function openaiModel(model: string, settings: ModelSettings): Model {
  const { endpoint, wire } = connectChat(model, settings);
  const send = (request: ModelRequest) => endpoint.post(wire.write(request), (json) => wire.read(json), request.signal);
  return {
    name: `openai:${model}`,
    async complete(request) {
      try {
        return await send(request);
      } catch (error) {
        const mayDislikeSchema =
          request.schema && error instanceof ProviderError && [400, 422].includes(error.status ?? 0);
        if (!mayDislikeSchema) throw error;
        return send({ ...request, schema: undefined });
      }
    },
    close: () => endpoint.close(),
  };
}
