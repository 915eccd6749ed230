from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
Message = dict[str, Any]


class GymsmithError(RuntimeError):
    """The server is out of reach or refused a request, or the trainer is set up so that rewards would be wrong."""


class UnscoredError(GymsmithError):
    """A fault on the server's side left a rollout without a reward, also when it was tried again."""


@dataclass(frozen=True)
class Outcome:
    """How a rollout ended. `reward` is from 0 to 1, or None with the cause in `error`."""

    task: str
    reward: float | None
    ending: str
    error: str | None = None

    @classmethod
    def read(cls, task: str, reward: float | None, fields: Json) -> "Outcome":
        return cls(task, None if reward is None else float(reward), fields["ending"], fields.get("error"))

    def require(self) -> float:
        """The reward, for a trainer that has no way to leave a rollout out."""
        if self.reward is None:
            raise UnscoredError(f"a rollout of {self.task} could not be scored: {self.error}")
        return self.reward
