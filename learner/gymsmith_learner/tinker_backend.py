"""The weights on a server that speaks the Tinker API: the hosted service, or SkyRL."""

import json
import math
from collections.abc import Callable
from collections.abc import Sequence as Many
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypedDict, TypeVar
from uuid import uuid4

import tinker
from transformers import PretrainedConfig

from .calls import Adam, Backward, Example, InputError, Loss, Prompt, Sample, Sampling, Sequence, Settings, StopError
from .tinker_adapter import download_adapter
from .tinker_server import Server, settled

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

FORMAT = 1
PATHS_FILE = "tinker.json"
# As in PyTorch. Tinker's default is another.
ADAM_EPSILON = 1e-8


class Saved(TypedDict):
    format: int
    model: str
    lora: int
    context: int
    state: str
    """The server's path of the weights and the optimizer."""
    optimizer: bool
    """Whether the optimizer goes on from there."""


def read_saved(folder: str) -> Saved:
    place = Path(folder, PATHS_FILE)
    try:
        saved: Saved = json.loads(place.read_text(encoding="utf-8-sig"))
    except FileNotFoundError as error:
        raise InputError(f"{folder} is no checkpoint of the tinker back end: it has no {PATHS_FILE}") from error
    except ValueError as error:
        raise InputError(f"{place} is damaged: {error}") from error
    fields = dict(saved) if isinstance(saved, dict) else {}
    if isinstance(found := fields.get("format"), int) and found > FORMAT:
        raise InputError(f"{place}: format {found} is newer than this gymsmith reads ({FORMAT}); upgrade gymsmith")
    for name, kind in Saved.__annotations__.items():
        if not isinstance(fields.get(name), kind):
            raise InputError(f'{place} is damaged: "{name}" is missing, or of the wrong type')
    return saved


def context_of(model: str) -> int:
    config = PretrainedConfig.get_config_dict(model)[0]
    return int(config.get("text_config", config).get("max_position_embeddings", 0))


def datum_of(sequence: Sequence, **by_target: list[float]) -> Any:
    """The server wants a value for every next token. Those that are no target get 0."""
    ids = sequence["ids"]
    inputs: dict[str, list[int] | list[float]] = {"target_tokens": ids[1:]}
    for name, values in by_target.items():
        placed = dict(zip(sequence["targets"], values, strict=True))
        inputs[name] = [float(placed.get(place, 0)) for place in range(1, len(ids))]
    return tinker.Datum(model_input=tinker.ModelInput.from_ints(ids[:-1]), loss_fn_inputs=inputs)


def logprobs_of(sequences: Many[Sequence], future: Any) -> list[list[float]]:
    rows = (output["logprobs"].data for output in future.result().loss_fn_outputs)
    return [[row[place - 1] for place in one["targets"]] for one, row in zip(sequences, rows, strict=True)]


def loss_of(logprobs: list[float], example: Example, loss: Loss) -> float:
    """Servers report the loss in different ways, or not at all."""
    if loss["name"] == "cross_entropy":
        return -sum(weight * logprob for weight, logprob in zip(example["weights"], logprobs, strict=True))
    ratios = (math.exp(new - old) for new, old in zip(logprobs, example["logprobs"], strict=True))
    pairs = zip(example["weights"], ratios, strict=True)
    return -sum(min(weight * ratio, weight * min(max(ratio, loss["low"]), loss["high"])) for weight, ratio in pairs)


def watched(
    method: Callable[Concatenate["TinkerBackend", Arguments], Result],
) -> Callable[Concatenate["TinkerBackend", Arguments], Result]:
    @wraps(method)
    def call(self: "TinkerBackend", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.server.call(lambda: method(self, *args, **kwargs))

    return call


class Adapter:
    """A server loads weights only into a new adapter. That takes time and room, so it is made on first use."""

    def __init__(self, make: Callable[[], Any], server: Server, replaced: "Adapter | None") -> None:
        self.make, self.server = make, server
        self.made: Any = None
        self.obsolete: Any = replaced and (replaced.made or replaced.obsolete)

    @property
    def client(self) -> Any:
        if self.made is None:
            self.made = settled(self.make())
            # In this order, since SkyRL may shut its workers down with the last adapter.
            self.server.unload(self.obsolete)
        return self.made


class TinkerBackend:
    def __init__(self, settings: Settings, stops: set[int]) -> None:
        self.stops, self.seed = sorted(stops), settings["seed"]
        # A recipe always has a rank, so settings without one came with a checkpoint.
        is_stored = settings["lora"] == 0 or Path(settings["model"], PATHS_FILE).exists()
        saved = read_saved(settings["model"]) if is_stored else None
        self.model, self.rank = (saved or settings)["model"], (saved or settings)["lora"]
        self.server = Server(settings["baseUrl"], is_stored)
        self.context: int = self._find_model() or (saved["context"] if saved else context_of(self.model))
        self.summary = f"an adapter of rank {self.rank} on {self.server.url}"
        self.averages: bool | None = None
        self._start_from(saved["state"] if saved else None, False)
        self.reference = self._adapter(self.state, False, None)

    @watched
    def _find_model(self) -> int | None:
        """Gives its context, if the server knows that. SkyRL would train its own model, whichever was asked for."""
        served = self.server.service.get_server_capabilities().supported_models
        for model in served:
            if Path(model.model_name or "").resolve() == Path(self.model).resolve():
                self.model = model.model_name
                return model.max_context_length  # type: ignore[no-any-return]
        names = ", ".join(str(model.model_name) for model in served)
        raise InputError(f"the Tinker server at {self.server.url} does not serve {self.model}; it has: {names}")

    def _adapter(self, state: str | None, optimizer: bool, replaced: Adapter | None) -> Adapter:
        service = self.server.service

        def make() -> Any:
            if state is None:
                # The same modules as with PyTorch.
                return service.create_lora_training_client(self.model, self.rank, self.seed, train_unembed=False)
            if optimizer:
                return service.create_training_client_from_state_with_optimizer(state)
            return service.create_training_client_from_state(state)

        return Adapter(make, self.server, replaced)

    def _start_from(self, state: str | None, optimizer: bool) -> None:
        self.state, self.has_moved = state, False
        self.trained: Adapter = self._adapter(state, optimizer, getattr(self, "trained", None))
        self.sampler: Any = None

    def _save_state(self) -> str:
        return str(self.trained.client.save_state(f"gymsmith-{uuid4().hex}").result().path)

    @watched
    def sample(self, prompts: list[Prompt], sampling: Sampling) -> list[Sample]:
        self.sampler = self.sampler or settled(self.trained.client.save_weights_and_get_sampling_client())
        shared = {"temperature": sampling["temperature"], "top_p": sampling["topP"], "stop": self.stops}
        futures = []
        for prompt in prompts:
            # JAX takes no larger seed.
            params = tinker.SamplingParams(max_tokens=prompt["maxTokens"], seed=prompt["seed"] % 2**31, **shared)
            futures.append(self.sampler.sample(tinker.ModelInput.from_ints(prompt["ids"]), 1, params))
        drawn = (future.result().sequences[0] for future in futures)
        return [{"ids": one.tokens, "logprobs": one.logprobs} for one in drawn]

    @watched
    def begin(self) -> None:
        self._start_from(self._save_state() if self.has_moved else self.state, False)
        # An adapter of its own: on SkyRL, sampling from earlier weights would overwrite those in training.
        self.reference = self._adapter(self.state, False, self.reference)

    @watched
    def reference_logprobs(self, sequences: list[Sequence], temperature: float) -> list[list[float]]:
        data = [datum_of(one, weights=[1.0] * len(one["targets"])) for one in sequences]
        return logprobs_of(sequences, self.reference.client.forward(data, "cross_entropy")) if data else []

    @watched
    def forward_backward(self, examples: list[Example], loss: Loss) -> Backward:
        client, count = self.trained.client, len(examples)
        if self.averages is None:
            # Tinker sums the loss. SkyRL on JAX averages over each sequence and then over the batch, which would
            # favour short episodes. It alone reports no metrics, as an example without weight shows.
            blank = datum_of(examples[0], weights=[0.0] * len(examples[0]["targets"]))
            self.averages = not client.forward_backward([blank], "cross_entropy").result().metrics
            count += 1

        def weighted(one: Example) -> Any:
            scale = count * (len(one["ids"]) - 1) if self.averages else 1
            advantages = [scale * weight for weight in one["weights"]]
            return datum_of(one, advantages=advantages, logprobs=one["logprobs"] or [0.0] * len(advantages))

        if loss["name"] == "ppo":
            bounds = {"clip_low_threshold": loss["low"], "clip_high_threshold": loss["high"]}
            future = client.forward_backward([weighted(one) for one in examples], "ppo", bounds)
        elif self.averages:
            # There a scale on cross-entropy's weights cancels. With its ratio held at 1, CISPO is the same loss.
            bounds = {"clip_low_threshold": 1.0, "clip_high_threshold": 1.0}
            future = client.forward_backward([weighted(one) for one in examples], "cispo", bounds)
        else:
            future = client.forward_backward([datum_of(one, weights=one["weights"]) for one in examples], loss["name"])
        logprobs = logprobs_of(examples, future)
        total = sum(loss_of(own, one, loss) for own, one in zip(logprobs, examples, strict=True))
        return {"loss": total, "logprobs": logprobs}

    @watched
    def step(self, adam: Adam) -> float | None:
        params = tinker.AdamParams(
            learning_rate=adam["learningRate"],
            beta1=adam["beta1"],
            beta2=adam["beta2"],
            eps=ADAM_EPSILON,
            weight_decay=adam["weightDecay"],
            grad_clip_norm=adam["maxGradNorm"],
        )
        metrics = self.trained.client.optim_step(params).result().metrics or {}
        self.sampler, self.has_moved = None, True
        norm: float | None = metrics.get("skyrl.ai/grad_norm")
        if norm is not None and not math.isfinite(norm):
            raise StopError("the gradient is not finite; lower the learning rate")
        return norm

    @watched
    def save(self, folder: str, optimizer: bool) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        state = self._save_state()
        saved = Saved(
            format=FORMAT, model=self.model, lora=self.rank, context=self.context, state=state, optimizer=optimizer
        )
        notes = {}
        if not optimizer:
            rest, name = self.server.service.create_rest_client(), state.rpartition("/")[2]
            if cause := download_adapter(rest, self.trained.client, name, self.model, Path(folder)):
                notes["notDownloaded"] = cause
        Path(folder, PATHS_FILE).write_text(json.dumps({**saved, **notes}, indent=2) + "\n", encoding="utf-8")

    def load(self, folder: str) -> None:
        saved = read_saved(folder)
        self._start_from(saved["state"], saved["optimizer"])
