"""For slime, on the rows of `gymsmith export --format slime`. The server is that of `gymsmith.shared`."""

import asyncio
from argparse import Namespace

from slime.rollout import sglang_rollout
from slime.utils.types import Sample

from gymsmith.episode import Episode
from gymsmith.gym import shared
from gymsmith.outcome import GymsmithError, Json
from gymsmith.tokens import Chat, Trajectory

_OF_A_TRY = (
    "response",
    "response_length",
    "reward",
    "loss_mask",
    "weight_versions",
    "rollout_log_probs",
    "rollout_top_p_token_ids",
    "rollout_top_p_token_offsets",
    "rollout_routed_experts",
)


def _chat(args: Namespace) -> Chat:
    return Chat(sglang_rollout.GenerateState(args).tokenizer, args.apply_chat_template_kwargs)


def _line(args: Namespace, sample: Sample) -> Json:
    task = sample.metadata["task"]
    if sample.metadata["has_tools"]:
        raise GymsmithError(f"{task} has tools: give --custom-generate-function-path gymsmith.slime.generate")
    if sample.status not in (Sample.Status.COMPLETED, Sample.Status.TRUNCATED):
        raise GymsmithError(f"a sample of {task} is {sample.status.value}, so it has no reward")
    return {
        "task": task,
        # `sample.response` ends with the model's end-of-turn token, which would spoil the answer before it.
        "response": _chat(args).text_of(sample.tokens[len(sample.tokens) - sample.response_length :]),
        "ending": "token-limit" if sample.status == Sample.Status.TRUNCATED else "finished",
    }


async def reward(args: Namespace, samples: Sample | list[Sample], **_: object) -> float | list[float]:
    """For `--custom-rm-path`: scores single answers, and keeps the rewards that `generate` has set."""
    group = samples if isinstance(samples, list) else [samples]
    outcomes = iter(await shared().score([_line(args, sample) for sample in group if sample.reward is None]))
    rewards = [next(outcomes).require() if sample.reward is None else sample.reward for sample in group]
    return rewards if isinstance(samples, list) else rewards[0]


async def generate(args: Namespace, sample: Sample, sampling_params: Json) -> Sample:
    """For `--custom-generate-function-path`: plays an episode. `max_new_tokens` bounds all that follows the prompt."""
    # An episode that slime broke off and hands back begins anew.
    blank = Sample()
    for name in _OF_A_TRY:
        setattr(sample, name, getattr(blank, name))
    chat = _chat(args)
    async with Episode(shared(), sample.metadata["task"]) as episode:
        sample.tokens = await asyncio.to_thread(chat.prompt_ids, episode.prompt)
        trajectory = Trajectory(episode, chat, sampling_params["max_new_tokens"])
        while episode.outcome is None:
            if sglang_rollout.GenerateState(args).aborted:
                sample.status = Sample.Status.ABORTED
                return sample
            start = len(sample.tokens)
            sample.status = Sample.Status.PENDING
            # slime's own request, which keeps log-probabilities and routing in step with the tokens.
            await sglang_rollout.generate(args, sample, dict(sampling_params))
            if sample.status == Sample.Status.ABORTED:
                return sample
            between = await trajectory.add_turn(
                sample.tokens[start:], truncated=sample.status == Sample.Status.TRUNCATED
            )
            if between:
                text = chat.text_of(between, keep_special=True)
                sample.append_response_tokens(args, tokens=between, trainable=False, text=text)
    if episode.outcome.ending == "context-limit":
        sample.status = Sample.Status.TRUNCATED
    sample.reward = episode.outcome.require()
    return sample
