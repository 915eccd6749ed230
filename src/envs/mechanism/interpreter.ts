import type { Policy, View } from "../../core/environment.ts";
import { type AssistantMessage, type Message, say } from "../../core/messages.ts";
import { openEpisode } from "./episode.ts";
import type { Family } from "./family.ts";
import { type Game, withTools } from "./instance.ts";
import { lineFor } from "./terse.ts";

/** Lets a player that calls tools play in the terse style: it plays a twin of the episode, and its moves are relayed. */
export function interpreted(family: Family, game: Game, player: Policy, opening: View): Policy {
  async function* relay(): AsyncGenerator<AssistantMessage> {
    const twin = openEpisode(family, withTools(game));
    const messages: Message[] = [...opening.messages];
    for (;;) {
      const reply = await player({ messages, tools: opening.tools });
      if (!reply.tool_calls?.length) return;
      messages.push(reply);
      for (const call of reply.tool_calls) {
        const line = lineFor(twin.session, call);
        if (line) yield say(line);
        messages.push(...(await twin.step({ ...say(""), tool_calls: [call] })).messages);
      }
    }
  }
  const lines = relay();
  return async () => (await lines.next()).value ?? say("");
}
