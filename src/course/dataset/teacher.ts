import { isScripted, policyNameOf, scriptOf } from "../../actions/player.ts";
import type { Workbench } from "../../actions/workbench.ts";
import { shortHash } from "../../core/hash.ts";
import type { Message, Reply } from "../../core/messages.ts";
import type { Model } from "../../core/model.ts";
import type { ModelSettings } from "../../models/settings.ts";
import type { Notebook } from "../../rollout/notebook.ts";
import { lazily } from "../../rollout/policies.ts";
import { ENVIRONMENTS, type Source } from "./sources.ts";

export interface Teacher {
  name: string;
  answer(brief: Source): Promise<Pick<Reply, "content" | "truncated">>;
}

const LEADS = {
  slides: "On a brief like this one, an earlier slide had these faults. Avoid them:",
  pages: "An earlier page for this request failed as follows. Make one that works:",
};

/** Only the teacher hears of the faults: the student is to avoid them unprompted. */
function advised({ pipeline, task: { prompt }, faults }: Source): Message[] {
  if (faults.length === 0) return prompt;
  const advice = [LEADS[pipeline], ...faults].join("\n- ");
  return prompt.map((one, index) =>
    index === prompt.length - 1 ? { ...one, content: `${one.content}\n\n${advice}` } : one,
  );
}

export interface Hiring {
  bench: Workbench;
  notebook: Notebook;
  settings?: ModelSettings;
  /** Tells apart two teachers of one name. */
  seat: number;
}

export async function hire(source: string | Model, { bench, notebook, settings, seat }: Hiring): Promise<Teacher> {
  const name = policyNameOf(source);
  if (isScripted(source))
    return {
      name,
      answer: async ({ pipeline, task }) =>
        lazily(scriptOf(ENVIRONMENTS[pipeline], source), task, seat)({ messages: task.prompt, tools: [] }),
    };
  const model = await bench.model(source, settings);
  const maxTokens = settings?.maxTokens;
  return {
    name,
    async answer(brief) {
      const messages = advised(brief);
      const about = ["reply", name, seat, messages];
      const ask = async () => {
        const request = { messages, tools: [], key: shortHash([seat, messages]), signal: bench.options.signal };
        const { content, truncated, usage } = await model.complete(request);
        return { content, truncated, usage, maxTokens };
      };
      const first = await notebook.once(about, ask);
      // Another limit is worth paying for only where the first one cut the reply off.
      return first.truncated && first.maxTokens !== maxTokens ? notebook.once([...about, maxTokens], ask) : first;
    },
  };
}
