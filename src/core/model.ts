import type { View } from "./environment.ts";
import type { Reply } from "./messages.ts";

export interface ModelRequest extends View {
  /** Asks for JSON of this schema. */
  schema?: Record<string, unknown>;
  /** Data URLs, shown after the text of the last user message. */
  images?: string[];
  /** Tells apart requests that are alike and must be answered separately, such as two samples of one task. */
  key?: string;
}

/** A language model in any role: policy, judge, critic. */
export interface Model {
  /** As a user writes it, such as "openai:gpt-4.1". */
  name: string;
  complete(request: ModelRequest): Promise<Reply>;
  /** Call once when the work ends. Returns what the user must do next, if replies are still awaited. */
  close?(): Promise<string | undefined>;
}
