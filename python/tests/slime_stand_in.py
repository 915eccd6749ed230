"""The parts of slime that the adapter touches. slime is in no package index, so tests cannot install it."""

import enum
import json
import sys
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace

from transformers import AutoTokenizer


@dataclass
class Sample:
    Status = enum.Enum("Status", {name: name.lower() for name in ("PENDING", "COMPLETED", "TRUNCATED", "ABORTED")})

    metadata: dict = field(default_factory=dict)
    tokens: list = field(default_factory=list)
    status: Status = Status.PENDING
    prompt: str = ""
    response: str = ""
    response_length: int = 0
    reward = loss_mask = weight_versions = rollout_log_probs = None
    rollout_top_p_token_ids = rollout_top_p_token_offsets = rollout_routed_experts = None

    def append_response_tokens(self, args, *, tokens, text, trainable, log_probs=None):
        self.tokens = self.tokens + tokens
        self.response += text
        self.response_length += len(tokens)
        self.loss_mask = (self.loss_mask or []) + [int(trainable)] * len(tokens)
        self.rollout_log_probs = (self.rollout_log_probs or []) + (log_probs or [0.0] * len(tokens))


def Dataset(path, tokenizer, *_, **__):
    rows = map(json.loads, Path(path).read_text().splitlines())
    template = dict(tokenize=False, add_generation_prompt=True)
    return SimpleNamespace(
        samples=[
            Sample(row["metadata"], prompt=tokenizer.apply_chat_template(row["prompt"], **template)) for row in rows
        ]
    )


_states = {}


def GenerateState(args):
    if not _states:
        _states[0] = SimpleNamespace(tokenizer=AutoTokenizer.from_pretrained(args.hf_checkpoint), aborted=False)
    return _states[0]


async def post(url, payload, headers=None):
    raise NotImplementedError("a test supplies the engine")


async def generate(args, sample, sampling_params):
    assert sample.status in (Sample.Status.PENDING, Sample.Status.ABORTED)
    sample.tokens = sample.tokens or GenerateState(args).tokenizer.encode(sample.prompt)
    sampling_params["max_new_tokens"] -= sample.response_length
    output = await post("", {"input_ids": sample.tokens, "sampling_params": sampling_params})
    log_probs, tokens = map(list, zip(*output["meta_info"]["output_token_logprobs"], strict=True))
    sample.append_response_tokens(args, tokens=tokens, text=output["text"], trainable=True, log_probs=log_probs)
    statuses = {"stop": "completed", "length": "truncated", "abort": "aborted"}
    sample.status = Sample.Status(statuses[output["meta_info"]["finish_reason"]["type"]])
    return sample


async def generate_and_rm(args, sample, sampling_params):
    adapter = import_module("gymsmith.slime")
    sample = await (adapter.generate if args.custom_generate_function_path else generate)(args, sample, sampling_params)
    if sample.reward is None and sample.status != Sample.Status.ABORTED:
        sample.reward = await adapter.reward(args, sample)
    return sample


def install():
    for name in ("slime", "slime.rollout", "slime.utils"):
        sys.modules[name] = ModuleType(name)
    for name in ("slime.rollout.sglang_rollout", "slime.utils.types", "slime.utils.data"):
        sys.modules[name] = sys.modules[__name__]
