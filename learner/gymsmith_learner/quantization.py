"""Converts a model to INT8 W8A8, in the format of compressed-tensors, and checks the result."""

import json
from pathlib import Path

import torch
from compressed_tensors.compressors import ModelCompressor, compress_module
from compressed_tensors.quantization import QuantizationConfig, apply_quantization_config, preset_name_to_scheme
from compressed_tensors.quantization.utils import calculate_qparams
from safetensors import SafetensorError
from safetensors.torch import load_file
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, AutoConfig, AutoModelForCausalLM, AutoTokenizer, PreTrainedModel

from .calls import InputError
from .noise_floor import Arbitration, arbitrate

MOST_TOKENS = 256
UNREADABLE = (OSError, ValueError, RuntimeError, ImportError, SafetensorError)


def unreadable(source: str, error: Exception) -> InputError:
    return InputError(f"{source} could not be loaded as a causal language model: {str(error).strip().splitlines()[0]}")


def expand_fp8(source: str, block: list[int]) -> dict[str, torch.Tensor]:
    """Each block of an FP8 weight has a factor. Transformers' own reader of these fails in the release that we pin."""
    tensors = {name: each for file in Path(source).glob("*.safetensors") for name, each in load_file(file).items()}
    for name in [name for name in tensors if f"{name}_scale_inv" in tensors]:
        rows, columns = tensors[name].shape
        factors = tensors.pop(f"{name}_scale_inv").repeat_interleave(block[0], 0).repeat_interleave(block[1], 1)
        tensors[name] = (tensors[name].float() * factors[:rows, :columns]).bfloat16()
    return tensors


def load(source: str, fp8_block: list[int] | None = None) -> tuple[PreTrainedModel, list[str]]:
    """In the precision that it was stored in, with the names of the stored tensors that it has no place for."""
    try:
        if fp8_block:
            config = AutoConfig.from_pretrained(source)
            del config.quantization_config
            model, found = MODEL_FOR_CAUSAL_LM_MAPPING[type(config)].from_pretrained(
                None,
                config=config.get_text_config(),
                state_dict=expand_fp8(source, fp8_block),
                dtype=torch.bfloat16,
                output_loading_info=True,
            )
        else:
            model, found = AutoModelForCausalLM.from_pretrained(source, dtype="auto", output_loading_info=True)
    except UNREADABLE as error:
        raise unreadable(source, error) from error
    if found["missing_keys"]:
        # Transformers would go on with random weights.
        raise InputError(f"{source} lacks the tensor {min(found['missing_keys'])}; copy the model again")
    return model.eval().requires_grad_(False), sorted(found["unexpected_keys"])


def load_original(source: str) -> tuple[PreTrainedModel, list[str]]:
    """An adapter is merged into its base, and FP8 is expanded."""
    adapter = Path(source, "adapter_config.json")
    if adapter.is_file():
        from peft import PeftModel

        base, unused = load_original(json.loads(adapter.read_text())["base_model_name_or_path"])
        try:
            return PeftModel.from_pretrained(base, source).merge_and_unload().eval(), unused
        except UNREADABLE as error:
            raise unreadable(source, error) from error
    try:
        stored = getattr(AutoConfig.from_pretrained(source), "quantization_config", None)
    except UNREADABLE as error:
        raise unreadable(source, error) from error
    if not stored:
        return load(source)
    if stored.get("quant_method") != "fp8" or not stored.get("weight_block_size"):
        raise InputError(f"{source} is quantised already ({stored.get('quant_method')}); give the original model")
    return load(source, stored["weight_block_size"])


def chosen_layers(model: PreTrainedModel, ignore: list[str]) -> tuple[dict[str, torch.nn.Linear], list[str]]:
    """The linear layers to convert, and the names of those to keep."""
    linear = {name: layer for name, layer in model.named_modules() if isinstance(layer, torch.nn.Linear)}
    kept = {name for name, layer in linear.items() if layer is model.get_output_embeddings()}
    for part in ignore:
        named = {name for name in linear if f".{part}." in f".{name}."}
        if not named:
            example = next(iter(linear), "lm_head")
            raise InputError(f"--ignore {part} names no linear layer; give a name such as {example}, or a part of one")
        kept |= named
    if kept == linear.keys():
        raise InputError("the model has no linear layer that could be converted")
    return {name: layer for name, layer in linear.items() if name not in kept}, sorted(kept)


@torch.no_grad()
def convert(source: str, out: str, ignore: list[str]) -> list[str]:
    """Gives the names of the stored tensors that are no part of the language model, and were left out."""
    model, unused = load_original(source)
    for name, weight in model.named_parameters():
        if ".experts." in name:
            raise InputError(f"{source} is a mixture of experts, which is not converted here; use llm-compressor")
        if not weight.isfinite().all():
            raise InputError(f"the tensor {name} of {source} is not finite; take an earlier checkpoint")
    layers, kept = chosen_layers(model, ignore)
    scheme = preset_name_to_scheme("W8A8", ["Linear"])
    apply_quantization_config(model, QuantizationConfig(config_groups={"group_0": scheme}, ignore=kept))
    compressor = ModelCompressor.from_pretrained_model(model, "int-quantized")
    for layer in layers.values():
        stored = layer.weight.dtype
        # In bfloat16 the division by the scale would cost nearly as much as the rounding to integers.
        layer.float()
        scale, _ = calculate_qparams(*layer.weight.aminmax(dim=1, keepdim=True), scheme.weights)
        layer.get_parameter("weight_scale").copy_(scale.to(stored).clamp(min=torch.finfo(stored).tiny))
        compress_module(layer)
        layer.to(stored)
    compressor.compress_model(model, skip_compressed=True)
    model.save_pretrained(out)
    compressor.update_config(out)
    tokenizer_of(source).save_pretrained(out)
    return unused


def tokenizer_of(source: str) -> AutoTokenizer:
    adapter = Path(source, "adapter_config.json")
    if adapter.is_file() and not Path(source, "tokenizer_config.json").is_file():
        source = json.loads(adapter.read_text())["base_model_name_or_path"]
    try:
        tokenizer = AutoTokenizer.from_pretrained(source)
    except UNREADABLE as error:
        raise InputError(f"the tokenizer of {source} could not be read: {str(error).splitlines()[0]}") from error
    if not tokenizer("a word", add_special_tokens=False)["input_ids"]:
        raise InputError(f"{source} has no tokenizer; copy its files into the folder")
    return tokenizer


def check(source: str, out: str, text: str) -> Arbitration:
    """Both are read from disk, as a server would read them."""
    original, converted = load_original(source)[0], load(out)[0]
    longest = min(MOST_TOKENS, getattr(original.config, "max_position_embeddings", MOST_TOKENS))
    ids = tokenizer_of(source)(text, return_tensors="pt")["input_ids"][:, :longest]
    return arbitrate(original, converted, ids)
