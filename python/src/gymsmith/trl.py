"""For TRL's GRPOTrainer, on the rows of `gymsmith export --format trl`."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, TypeVar

from gymsmith.background import wait
from gymsmith.episode import Episode
from gymsmith.gym import Gym
from gymsmith.outcome import GymsmithError, Json, Message, Outcome, UnscoredError
from gymsmith.tokens import Chat, Trajectory

T = TypeVar("T")

MOST_UNSCORED_IN_A_ROW = 50


class Reward:
    """A reward function. It scores single answers itself, and takes over the outcomes of `Episodes`.

    An unscored rollout gets None, which leaves it out of its group. TRL does that only if every reward function
    gives None, and otherwise counts it as 0. So beside other reward functions set `strict`, which raises instead.
    """

    __name__ = "gymsmith"

    def __init__(self, gym: Gym, tokenizer: Any, *, strict: bool = False) -> None:
        self._gym = gym
        self._chat = Chat(tokenizer)
        self._strict = strict
        self._unscored_in_a_row = 0

    def __call__(self, *, log_metric: Callable[[str, float], None] | None = None, **batch: Any) -> list[float | None]:
        outcomes: list[Outcome] = batch.get("gymsmith_outcome") or self._score(**batch)
        for outcome in outcomes:
            self._unscored_in_a_row = self._unscored_in_a_row + 1 if outcome.reward is None else 0
            if self._unscored_in_a_row >= MOST_UNSCORED_IN_A_ROW:
                raise UnscoredError(f"{self._unscored_in_a_row} rollouts in a row are unscored: {outcome.error}")
        if log_metric:
            log_metric("gymsmith/unscored", sum(outcome.reward is None for outcome in outcomes) / len(outcomes))
        return [outcome.require() if self._strict else outcome.reward for outcome in outcomes]

    def _score(
        self,
        task: list[str],
        has_tools: list[bool],
        completions: list[list[Message] | str],
        completion_ids: list[list[int]],
        **_: Any,
    ) -> list[Outcome]:
        if any(has_tools):
            raise GymsmithError("these tasks have tools: give the trainer rollout_func=gymsmith.trl.Episodes(gym)")
        lines = [
            {
                "task": name,
                "response": completion if isinstance(completion, str) else completion[-1]["content"],
                "ending": "token-limit" if self._chat.is_cut_off(ids) else "finished",
            }
            for name, completion, ids in zip(task, completions, completion_ids, strict=True)
        ]
        return wait(self._gym.score(lines))


def with_task_in_prompt(row: Json) -> Json:
    """For `dataset.map`. TRL hands a rollout function only the prompts, and two tasks may share theirs."""
    return {"prompt": [{**message, "task": row["task"]} for message in row["prompt"]]}


def _all(work: Iterable[Awaitable[T]]) -> list[T]:
    async def together() -> list[T]:
        # All end before a failure is raised, so that none opens a session after the others were closed.
        results = await asyncio.gather(*work, return_exceptions=True)
        for result in results:
            if isinstance(result, BaseException):
                raise result
        return [result for result in results if not isinstance(result, BaseException)]

    return wait(together())


def _is_any_rank_playing(trainer: Any, is_playing: bool) -> bool:
    import torch

    return bool(trainer.accelerator.gather(torch.tensor([int(is_playing)], device=trainer.accelerator.device)).any())


class Episodes:
    """A rollout function. It plays a batch turn by turn, each task with its own tools.

    `max_completion_length` bounds all that follows the prompt, the environment's answers included.
    """

    def __init__(self, gym: Gym) -> None:
        self._gym = gym

    def __call__(self, prompts: Sequence[list[Message]], trainer: Any) -> Json:
        if not all("task" in prompt[0] for prompt in prompts):
            raise GymsmithError("the prompts name no task: use dataset.map(gymsmith.trl.with_task_in_prompt)")
        tokenizer = getattr(trainer.processing_class, "tokenizer", trainer.processing_class)
        chat = Chat(tokenizer, {"chat_template": trainer.chat_template, **trainer.chat_template_kwargs})
        episodes = [Episode(self._gym, prompt[0]["task"]) for prompt in prompts]
        trajectories = [Trajectory(episode, chat, trainer.max_completion_length) for episode in episodes]
        try:
            _all(episode.open() for episode in episodes)
            distinct = {episode.task: episode.prompt for episode in episodes}
            prompt_ids = {task: chat.prompt_ids(prompt) for task, prompt in distinct.items()}
            self._play(trainer, trajectories, prompt_ids)
        finally:
            _all(episode.close() for episode in episodes)
        logprobs = [trajectory.logprobs for trajectory in trajectories]
        return {
            "prompt_ids": [prompt_ids[episode.task] for episode in episodes],
            "completion_ids": [trajectory.ids for trajectory in trajectories],
            "logprobs": None if None in logprobs else logprobs,
            "env_mask": [trajectory.mask for trajectory in trajectories],
            "gymsmith_outcome": [episode.outcome for episode in episodes],
        }

    def _play(self, trainer: Any, playing: list[Trajectory], prompt_ids: dict[str, list[int]]) -> None:
        # Sampling is a collective step, so a rank whose episodes have ended samples one turn that it throws away.
        idle = [min(prompt_ids.values(), key=len)]
        while _is_any_rank_playing(trainer, bool(playing)):
            contexts = [prompt_ids[trajectory.episode.task] + trajectory.ids for trajectory in playing]
            # TRL's own sampler, with vLLM or without it. There is no public way to it.
            turns, logprobs, *_ = trainer._generate_single_turn(contexts or idle, None, {}, 1)
            _all([one.add_turn(turns[at], logprobs[at] if logprobs else None) for at, one in enumerate(playing)])
            playing = [trajectory for trajectory in playing if trajectory.episode.outcome is None]
