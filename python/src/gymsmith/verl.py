"""For verl, on the rows of `gymsmith export --format verl`. The server is that of `gymsmith.shared`."""

import asyncio
import time
from typing import Any
from uuid import uuid4

from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput

from gymsmith.episode import Episode
from gymsmith.gym import shared
from gymsmith.outcome import GymsmithError, Json
from gymsmith.tokens import Chat, Trajectory


class AgentLoop(AgentLoopBase):
    """Plays single answers and tool episodes. `response_length` bounds all that follows the prompt."""

    async def run(self, sampling_params: Json, **row: Any) -> AgentLoopOutput:
        chat = Chat(self.tokenizer, self.apply_chat_template_kwargs)
        request_id = uuid4().hex  # The same for every turn, which keeps them on the engine that has their prefix.
        seconds = {"generate_sequences": 0.0, "tool_calls": 0.0}
        fields: Json = {}
        routing = None
        async with Episode(shared(), row["reward_model"]["ground_truth"]) as episode:
            prompt_ids = await asyncio.to_thread(chat.prompt_ids, episode.prompt)
            self._check_length(episode.task, prompt_ids)
            trajectory = Trajectory(episode, chat, self.rollout_config.response_length)
            while episode.outcome is None:
                began = time.monotonic()
                turn = await self.server_manager.generate(
                    request_id=request_id,
                    prompt_ids=prompt_ids + trajectory.ids,
                    sampling_params={**sampling_params, "max_tokens": trajectory.room},
                )
                if turn.stop_reason in ("abort", "aborted"):
                    raise GymsmithError(f"the engine broke off a turn of {episode.task}, so it has no reward")
                sampled = time.monotonic()
                await trajectory.add_turn(turn.token_ids, turn.log_probs or None)
                seconds["generate_sequences"] += sampled - began
                seconds["tool_calls"] += time.monotonic() - sampled
                routing = turn.routed_experts
                # The oldest weights that took part are those of the first turn.
                fields = {**turn.extra_fields, **{key: fields[key] for key in fields.keys() & {"min_global_steps"}}}
        return AgentLoopOutput(
            prompt_ids=prompt_ids,
            response_ids=trajectory.ids,
            response_mask=trajectory.mask,
            response_logprobs=trajectory.logprobs,
            reward_score=episode.outcome.require(),
            routed_experts=routing,
            multi_modal_data={},
            num_turns=2 * trajectory.turns,
            metrics=seconds,
            extra_fields={**fields, "turn_scores": [], "tool_rewards": []},
        )

    def _check_length(self, task: str, prompt_ids: list[int]) -> None:
        if len(prompt_ids) > self.rollout_config.prompt_length:
            raise GymsmithError(
                f"the prompt of {task} has {len(prompt_ids)} tokens, and cannot be answered without its start. "
                "Raise data.max_prompt_length, or set data.filter_overlong_prompts."
            )


async def compute_score(solution_str: str, ground_truth: str, extra_info: Json, **_: Any) -> float:
    """A `custom_reward_function` for single answers. Unlike `AgentLoop`, it cannot see that a reply was cut off."""
    if extra_info["has_tools"]:
        raise GymsmithError(f"{ground_truth} has tools: use gymsmith.verl.AgentLoop")
    [outcome] = await shared().score([{"task": ground_truth, "response": solution_str}])
    return outcome.require()
