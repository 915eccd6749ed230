"""Samples replies, each from a seed of its own."""

import random

import torch
from torch import Tensor
from transformers import DynamicCache, GenerationConfig, LogitsProcessorList

from .calls import Prompt, Sample, Sampling, StopError
from .forest import Forest
from .network import Network


class Draws:
    """The replies as they grow."""

    def __init__(self, prompts: list[Prompt], sampling: Sampling, stops: set[int]) -> None:
        self.prompts, self.sampling, self.stops = prompts, sampling, stops
        self.chances = [random.Random(prompt["seed"]) for prompt in prompts]
        self.samples: list[Sample] = [{"ids": [], "logprobs": []} for _ in prompts]

    def draw(self, lanes: list[int], logits: Tensor) -> dict[int, list[int]]:
        """Adds a token to each lane, and gives those that go on."""
        temperature, top = self.sampling["temperature"], self.sampling["topP"]
        logprobs = (logits / (temperature or 1)).log_softmax(-1)
        if temperature == 0:
            tokens = logprobs.argmax(-1, keepdim=True)
        else:
            shares = logprobs.exp()
            if top < 1:
                ranked, order = shares.sort(descending=True, stable=True)
                shares = shares.scatter(1, order, ranked * (ranked.cumsum(-1) - ranked < top))
            totals = shares.cumsum(-1)
            points = torch.tensor([[1 - self.chances[lane].random()] for lane in lanes], device=logits.device)
            tokens = torch.searchsorted(totals, points * totals[:, -1:]).clamp(max=logits.shape[1] - 1)
        chosen = logprobs.gather(1, tokens)[:, 0]
        if not chosen.isfinite().all():
            raise StopError("the model's output is not finite; lower the learning rate")
        going = {}
        for lane, token, logprob in zip(lanes, tokens[:, 0].tolist(), chosen.tolist(), strict=True):
            sample = self.samples[lane]
            sample["ids"].append(token)
            sample["logprobs"].append(logprob)
            if token not in self.stops and len(sample["ids"]) < self.prompts[lane]["maxTokens"]:
                going[lane] = [token]
        return going


class TreeSampler:
    """Keeps its keys and values from call to call, so that a later turn computes only what is new."""

    def __init__(self, network: Network, batch_tokens: int) -> None:
        self.network, self.batch_tokens = network, batch_tokens
        self.groups: list[str] = []

    def _arrange(self, prompts: list[Prompt]) -> None:
        groups = list(dict.fromkeys(prompt["group"] for prompt in prompts))
        if not set(groups) <= set(self.groups):
            self.forest, self.cache = Forest(len(groups), self.network.device), DynamicCache()
        elif groups != self.groups:
            kept = [self.groups.index(group) for group in groups]
            self.forest.keep(kept)
            self.cache.batch_select_indices(torch.tensor(kept, device=self.network.device))
        self.groups = groups
        rows = {group: row for row, group in enumerate(groups)}
        self.forest.start_lanes([rows[prompt["group"]] for prompt in prompts])

    def _advance(self, additions: dict[int, list[int]]) -> tuple[list[int], Tensor]:
        """The lanes, and the logits of the next token of each."""
        block = self.forest.grow(additions)
        rows, columns = block.ids.shape
        stride = max(16, self.batch_tokens // rows)
        order: list[int] = []
        logits: list[Tensor] = []
        for first in range(0, columns, stride):
            part, start, width = slice(first, first + stride), block.start + first, min(stride, columns - first)
            lanes = {index: self.forest.lanes[index] for index in additions}
            ending = {index: lane for index, lane in lanes.items() if start <= lane.tip < start + width}
            order += ending
            logits.append(
                self.network.logits(
                    [lane.row * width + lane.tip - start for lane in ending.values()],
                    input_ids=block.ids[:, part],
                    position_ids=block.positions[:, part],
                    attention_mask=self.forest.mask(block.owners[:, part], start, self.network.dtype),
                    past_key_values=self.cache,
                    use_cache=True,
                )
            )
        return order, torch.cat(logits)

    def fill(self, draws: Draws) -> None:
        self._arrange(draws.prompts)
        additions = {lane: prompt["ids"] for lane, prompt in enumerate(draws.prompts)}
        while additions:
            additions = draws.draw(*self._advance(additions))


class PlainSampler:
    """For models that take no tree. They keep their own kind of cache, within one call."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def fill(self, draws: Draws) -> None:
        prompts, stop = draws.prompts, min(draws.stops)
        going = list(range(len(prompts)))

        def choose(_: Tensor, scores: Tensor) -> Tensor:
            nonlocal going
            chosen = draws.draw(going, scores[going].float())
            going = list(chosen)
            forced = torch.tensor([chosen.get(lane, [stop]) for lane in range(len(prompts))], device=scores.device)
            return torch.zeros_like(scores).scatter(1, forced, 1)

        longest = max(len(prompt["ids"]) for prompt in prompts)
        pads = [[0] * (longest - len(prompt["ids"])) for prompt in prompts]
        ids = [pad + prompt["ids"] for pad, prompt in zip(pads, prompts, strict=True)]
        mask = [pad + [1] * (longest - len(pad)) for pad in pads]
        # The model's own defaults, such as a penalty on repeats, would change what is sampled.
        model = self.network.model
        owner = model.get_base_model() if hasattr(model, "get_base_model") else model
        defaults, owner.generation_config = owner.generation_config, GenerationConfig()
        try:
            with self.network.precision():
                owner.generate(
                    input_ids=torch.tensor(ids, device=self.network.device),
                    attention_mask=torch.tensor(mask, device=self.network.device),
                    logits_processor=LogitsProcessorList([choose]),
                    max_new_tokens=max(prompt["maxTokens"] for prompt in prompts),
                    eos_token_id=stop,
                    pad_token_id=stop,
                )
        finally:
            owner.generation_config = defaults
