"""What goes over the wire, and what a back end must do. `src/models/learner/calls.ts` has the other side."""

from typing import Literal, Protocol, TypedDict


class InputError(Exception):
    """The user's mistake. The message names the cause and the way out."""


class StopError(Exception):
    """The work cannot go on. The message says all, with no stack trace."""


class Settings(TypedDict):
    backend: Literal["torch", "tinker"]
    model: str
    """A name on the hub, or a folder."""
    lora: int
    """The rank, or 0 for full weights."""
    seed: int
    device: str
    dtype: Literal["auto", "float32", "bfloat16"]
    threads: int
    batchTokens: int
    gradientCheckpointing: bool
    baseUrl: str | None
    chatTemplate: str | None
    templateOptions: dict[str, object]


class Prompt(TypedDict):
    ids: list[int]
    group: str
    """Prompts of one group are likely to begin alike."""
    seed: int
    maxTokens: int


class Sampling(TypedDict):
    temperature: float
    topP: float


class Sample(TypedDict):
    ids: list[int]
    """With the token that ended the turn, if one did."""
    logprobs: list[float]


class Sequence(TypedDict):
    ids: list[int]
    group: str
    targets: list[int]
    """The places in `ids` that are scored, in rising order. The first token is never one."""


class Example(Sequence):
    weights: list[float]
    """One a target. The loss is a weighted sum, so any mean is in these."""
    logprobs: list[float]
    """Of the targets when they were sampled. Empty for cross-entropy."""


class Loss(TypedDict):
    """Cross-entropy is -w log p. PPO is -min(w r, w clip(r, low, high)), with r the ratio to the sampler."""

    name: Literal["cross_entropy", "ppo"]
    low: float
    high: float
    temperature: float


class Backward(TypedDict):
    loss: float
    logprobs: list[list[float]]


class Adam(TypedDict):
    learningRate: float
    beta1: float
    beta2: float
    weightDecay: float
    maxGradNorm: float


class Backend(Protocol):
    context: int
    """The most tokens in a sequence, or 0 where that is unknown."""
    summary: str
    """A few words on where and how the weights are held."""

    def sample(self, prompts: list[Prompt], sampling: Sampling) -> list[Sample]: ...

    def begin(self) -> None:
        """Starts a stage: the optimizer is new, and the weights as they stand become the reference."""

    def reference_logprobs(self, sequences: list[Sequence], temperature: float) -> list[list[float]]: ...

    def forward_backward(self, examples: list[Example], loss: Loss) -> Backward:
        """Adds to the gradient."""

    def step(self, adam: Adam) -> float | None:
        """Applies and clears the gradient. Gives its norm before clipping, where that is known."""

    def save(self, folder: str, optimizer: bool) -> None:
        """The folder is renamed afterwards. It can then be loaded, or opened as a model."""

    def load(self, folder: str) -> None:
        """The weights, and the optimizer if it was saved. The reference stays."""
