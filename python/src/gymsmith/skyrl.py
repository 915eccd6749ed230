"""For SkyRL, on the rows of `gymsmith export --format skyrl`. Importing this registers the environment "gymsmith"."""

from typing import Any

from skyrl_gym.envs import register
from skyrl_gym.envs.base_text_env import BaseTextEnv

from gymsmith.background import wait
from gymsmith.episode import Episode
from gymsmith.gym import shared
from gymsmith.outcome import GymsmithError, Json, Message

LATE_REWARDS = "gymsmith_late_rewards"


class CutOff(str):
    """A turn that the token limit cut off. SkyRL passes only text to an environment, so the text has to say it."""


class Env(BaseTextEnv):
    """Single answers and tool episodes, on the server of `gymsmith.shared`. The last step has the whole reward."""

    def __init__(self, env_config: Any = None, extras: Json | None = None) -> None:
        super().__init__()
        if extras is None:
            raise GymsmithError("extras must be a row of gymsmith export --format skyrl")
        about = extras["extra_info"]
        self.turns = 0
        self.max_turns = extras.get("max_turns")
        if about["has_tools"] and self.max_turns == 1:
            raise GymsmithError(
                f"{about['task']} has tools, and generator.max_turns is 1: raise it, for example to 100"
            )
        self._late_rewards: list[float] | None = extras.get(LATE_REWARDS)
        self._episode = Episode(shared(), about["task"])

    def init(self, prompt: list[Message]) -> tuple[list[Message], Json]:
        return wait(self._episode.open()), {}

    def step(self, action: str) -> Json:
        self.turns += 1
        messages = wait(self._episode.step(str(action), truncated=isinstance(action, CutOff)))
        if self._episode.outcome is None and self.turns != self.max_turns:
            return {"observations": messages, "reward": 0.0, "done": False, "metadata": {}}
        outcome = wait(self._episode.finish("turn-limit"))
        return {"observations": [], "reward": outcome.require(), "done": True, "metadata": {"ending": outcome.ending}}

    def close(self) -> None:
        """SkyRL leaves an episode that outgrows `max_input_length` without a last step, though it may have earned."""
        if self._episode.outcome or self.turns == 0:
            return wait(self._episode.close())
        reward = wait(self._episode.finish("context-limit")).require()
        if self._late_rewards is not None:
            self._late_rewards.append(reward)
        elif reward > 0:
            raise GymsmithError(
                f"an episode of {self._episode.task} was closed before its end, and its reward of {reward:g} would be "
                "lost. Use gymsmith.skyrl_generator.Generator, with generator.batched=false."
            )


register(id="gymsmith", entry_point=Env)
