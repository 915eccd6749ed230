"""Loads a causal model, and runs it for the logits of chosen tokens only."""

import json
from contextlib import AbstractContextManager
from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, DynamicCache, PreTrainedModel
from transformers.cache_utils import DynamicLayer
from transformers.modeling_layers import GradientCheckpointingLayer

from .calls import InputError, Settings


def choose_device(asked: str) -> torch.device:
    if asked == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(1, device=asked).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"the device {asked} cannot be used: {str(error).splitlines()[0]}") from error


def load_model(source: str, rank: int, dtype: torch.dtype) -> PreTrainedModel:
    """What is trained stays in float32: a small update to a bfloat16 weight would be rounded away."""
    adapter = Path(source, "adapter_config.json")
    if not adapter.is_file() and rank == 0:
        return AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    from peft import LoraConfig, PeftModel, get_peft_model

    if adapter.is_file():
        base = json.loads(adapter.read_text())["base_model_name_or_path"]
        model = AutoModelForCausalLM.from_pretrained(base, dtype=dtype)
        return PeftModel.from_pretrained(model, source, is_trainable=True)
    config = LoraConfig(r=rank, lora_alpha=32, target_modules="all-linear", task_type="CAUSAL_LM")
    return get_peft_model(AutoModelForCausalLM.from_pretrained(source, dtype=dtype), config)


def takes_trees(model: PreTrainedModel) -> bool:
    """A window or a recurrent state goes by the order of the columns, and would mix the branches of a tree."""
    if not model.is_backend_compatible() or getattr(model, "_is_stateful", False):
        return False
    return all(type(layer) is DynamicLayer for layer in DynamicCache(config=model.config).layers)


class Network:
    def __init__(self, source: str, settings: Settings) -> None:
        self.device = choose_device(settings["device"])
        is_fast = self.device.type == "cuda" and torch.cuda.is_bf16_supported()
        is_half = settings["dtype"] == "bfloat16" or (settings["dtype"] == "auto" and is_fast)
        self.dtype = torch.bfloat16 if is_half else torch.float32
        try:
            # No dropout: a token must be as likely in training as when it was sampled.
            self.model = load_model(source, settings["lora"], self.dtype).to(self.device).eval()
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
            raise InputError(f"{source} could not be loaded as a causal language model: {cause}") from error
        self.takes_trees = takes_trees(self.model)
        self.parameters: list[Tensor] = [weight for weight in self.model.parameters() if weight.requires_grad]
        self.recomputed: list[torch.nn.Module] = []
        if settings["gradientCheckpointing"]:
            self.model.gradient_checkpointing_enable({"use_reentrant": False})
            self.recomputed = [layer for layer in self.model.modules() if isinstance(layer, GradientCheckpointingLayer)]

    def precision(self) -> AbstractContextManager[object]:
        for layer in self.recomputed:
            # The layer alone: its children would turn their dropout on.
            layer.training = torch.is_grad_enabled()
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def logits(self, wanted: list[int], **inputs: object) -> Tensor:
        """`wanted` counts through the rows of the batch, one after another."""
        places = torch.tensor(wanted, dtype=torch.long, device=self.device)

        def select(_: torch.nn.Module, args: tuple[Tensor, ...]) -> Tensor:
            return args[0].flatten(0, 1).index_select(0, places)[None]

        with self.model.get_output_embeddings().register_forward_pre_hook(select), self.precision():
            logits: Tensor = self.model(**inputs).logits
        return logits[0].float()
