import { InputError, StopError } from "../core/errors.ts";
import { addUsage, noUsage, type Usage } from "../core/messages.ts";
import type { Model } from "../core/model.ts";

export interface Caps {
  maxTotalTokens?: number;
  maxCost?: number;
  /** For a million tokens, in the currency of `maxCost`. */
  price?: { input: number; output: number };
}

export const isCapped = ({ maxTotalTokens, maxCost }: Caps): boolean => (maxTotalTokens ?? maxCost) !== undefined;

/** For a budget that several processes share: adds `usage`, and gives what all of them have spent. */
export type Ledger = (usage?: Usage) => Promise<Usage>;

/** Once a cap is reached no request is begun. Those in flight end, so the cap can be passed by that much. */
export class Budget {
  readonly spent: Usage = noUsage();

  constructor(
    readonly caps: Caps,
    readonly ledger?: Ledger,
  ) {
    if (caps.maxCost !== undefined && !caps.price)
      throw new InputError("--max-cost needs --price INPUT,OUTPUT for a million tokens");
  }

  #check({ inputTokens, outputTokens }: Usage): void {
    const { maxTotalTokens = Infinity, maxCost = Infinity, price = { input: 0, output: 0 } } = this.caps;
    const cost = (inputTokens * price.input + outputTokens * price.output) / 1e6;
    if (inputTokens + outputTokens >= maxTotalTokens) {
      throw new StopError(
        `the cap of ${maxTotalTokens} tokens is reached, with ${inputTokens + outputTokens} spent; raise --max-total-tokens to go on`,
      );
    }
    if (cost >= maxCost)
      throw new StopError(`the cap of ${maxCost} is reached, with ${cost.toFixed(4)} spent; raise --max-cost to go on`);
  }

  meter(model: Model): Model {
    if (!isCapped(this.caps)) return model;
    // A cap that a silent server could switch off would be no cap.
    const estimate = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
    return {
      name: model.name,
      complete: async (request) => {
        this.#check(this.ledger ? await this.ledger() : this.spent);
        const reply = await model.complete(request);
        const usage = reply.usage ?? {
          inputTokens: estimate([request.messages, request.tools]),
          outputTokens: estimate(reply),
        };
        addUsage(this.spent, usage);
        await this.ledger?.(usage);
        return { ...reply, usage };
      },
    };
  }
}
