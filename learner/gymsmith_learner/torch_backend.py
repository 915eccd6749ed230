"""The weights in this process, with PyTorch, Transformers and PEFT."""

import math
from collections.abc import Sequence as Many
from pathlib import Path

import torch
from torch import Tensor

from .calls import Adam, Backward, Example, Loss, Prompt, Sample, Sampling, Sequence, Settings, StopError
from .network import Network
from .sampler import Draws, PlainSampler, TreeSampler
from .scoring import score

OPTIMIZER_FILE = "optimizer.pt"


def loss_of(logprobs: Tensor, examples: list[Example], loss: Loss) -> Tensor:
    weights = logprobs.new_tensor([weight for example in examples for weight in example["weights"]])
    if loss["name"] == "cross_entropy":
        return -(weights * logprobs).sum()
    ratios = (logprobs - logprobs.new_tensor([old for example in examples for old in example["logprobs"]])).exp()
    return -torch.minimum(weights * ratios, weights * ratios.clamp(loss["low"], loss["high"])).sum()


def hand_out(found: list[list[float]], sequences: Many[Sequence], indexes: list[int], logprobs: Tensor) -> None:
    sizes = [len(sequences[index]["targets"]) for index in indexes]
    for index, part in zip(indexes, logprobs.detach().cpu().split(sizes), strict=True):  # type: ignore[no-untyped-call]
        found[index] = part.tolist()


class TorchBackend:
    def __init__(self, settings: Settings, stops: set[int]) -> None:
        self.settings, self.stops = settings, stops
        torch.set_num_threads(settings["threads"])
        # Numbers too small to matter are many times slower on a CPU.
        torch.set_flush_denormal(True)
        torch.manual_seed(settings["seed"])
        self.reference: list[Tensor] = []
        self.load(settings["model"])
        self.context: int = getattr(self.network.model.config.get_text_config(), "max_position_embeddings", 0)
        trained = sum(weight.numel() for weight in self.network.parameters)
        sharing = "" if self.network.takes_trees else "; this architecture cannot share a group's prompt"
        self.summary = f"{trained:,} trained weights on {self.network.device}{sharing}"

    def _forget(self) -> None:
        """Keys and values of other weights would give other log-probabilities."""
        network, tokens = self.network, self.settings["batchTokens"]
        self.sampler = TreeSampler(network, tokens) if network.takes_trees else PlainSampler(network)

    def _new_optimizer(self) -> None:
        self.optimizer = torch.optim.AdamW(self.network.parameters, fused=True)

    @torch.no_grad()
    def sample(self, prompts: list[Prompt], sampling: Sampling) -> list[Sample]:
        draws = Draws(prompts, sampling, self.stops)
        try:
            self.sampler.fill(draws)
        except BaseException:
            self._forget()
            raise
        return draws.samples

    def begin(self) -> None:
        self._new_optimizer()
        self.reference = [weight.detach().clone() for weight in self.network.parameters]

    def _swap_reference(self) -> None:
        for index, weight in enumerate(self.network.parameters):
            weight.data, self.reference[index] = self.reference[index], weight.data

    @torch.no_grad()
    def reference_logprobs(self, sequences: list[Sequence], temperature: float) -> list[list[float]]:
        found: list[list[float]] = [[] for _ in sequences]
        self._forget()
        self._swap_reference()
        try:
            for indexes, logprobs in score(self.network, sequences, temperature, self.settings["batchTokens"]):
                hand_out(found, sequences, indexes, logprobs)
        finally:
            self._swap_reference()
        return found

    def forward_backward(self, examples: list[Example], loss: Loss) -> Backward:
        result: Backward = {"loss": 0, "logprobs": [[] for _ in examples]}
        self._forget()
        for indexes, logprobs in score(self.network, examples, loss["temperature"], self.settings["batchTokens"]):
            value = loss_of(logprobs, [examples[index] for index in indexes], loss)
            torch.autograd.backward(value)
            result["loss"] += value.item()
            hand_out(result["logprobs"], examples, indexes, logprobs)
        return result

    def step(self, adam: Adam) -> float:
        norm = torch.nn.utils.clip_grad_norm_(self.network.parameters, adam["maxGradNorm"] or math.inf).item()
        if not math.isfinite(norm):
            raise StopError("the gradient is not finite; lower the learning rate")
        for group in self.optimizer.param_groups:
            group.update(lr=adam["learningRate"], betas=(adam["beta1"], adam["beta2"]))
            group.update(weight_decay=adam["weightDecay"])
        self.optimizer.step()
        self.optimizer.zero_grad()
        self._forget()
        return norm

    def save(self, folder: str, optimizer: bool) -> None:
        if not all(weight.isfinite().all() for weight in self.network.parameters):
            raise StopError("the weights are not finite; lower the learning rate")
        self.network.model.save_pretrained(folder)
        if optimizer:
            with Path(folder, OPTIMIZER_FILE).open("wb") as file:
                try:
                    torch.save(self.optimizer.state_dict(), file)
                except RuntimeError as error:
                    # PyTorch hides a failed write behind an error of its own.
                    raise (error.__context__ or error) from None

    def load(self, folder: str) -> None:
        # Two models at once may not fit.
        for held in ("network", "sampler", "optimizer"):
            vars(self).pop(held, None)
        self.network = Network(folder, self.settings)
        self._forget()
        self._new_optimizer()
        saved = Path(folder, OPTIMIZER_FILE)
        if saved.is_file():
            self.optimizer.load_state_dict(torch.load(saved, map_location="cpu", weights_only=True))
