"""Noise-Floor Arbitration: each tensor is held to a tolerance of its own, which is measured against float64."""

import copy
import math
from functools import partial
from typing import TypedDict

import torch
from compressed_tensors.compressors import decompress_module
from torch import Tensor
from transformers import PreTrainedModel

from .calls import InputError

FLOORS_ALLOWED = 8
LARGEST_INT = 127
# Half a step for the rounding, and as much again where a scale in bfloat16 clips a row's largest weight.
STEPS_ALLOWED = 1.01


class Figures(TypedDict, total=False):
    """Errors are relative, in the L2 norm, against float64."""

    weightError: float | None
    error: float | None
    """Of the converted layer's output, on the inputs that the original's gets. None where it is not finite."""
    rounding: float | None
    """The same for flawless W8A8."""
    floor: float | None
    """The same for bfloat16."""


class TensorCheck(Figures):
    name: str
    isInt8: bool
    fault: str | None


class Arbitration(TypedDict):
    tensors: list[TensorCheck]
    int8Share: float
    tokens: int
    kl: float | None
    """Of the whole converted model from the original, in nats a token."""
    sameTopToken: float


def finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def relative(found: Tensor, exact: Tensor) -> float:
    return float((found.double() - exact).norm() / exact.norm().clamp(min=torch.finfo(torch.float32).tiny))


def step_of(rows: Tensor) -> Tensor:
    return (rows.abs().amax(-1, keepdim=True) / LARGEST_INT).clamp(min=torch.finfo(torch.float32).tiny)


def rounded(rows: Tensor) -> Tensor:
    """Symmetric INT8 with a scale for each row. It shares no code with the library that it is to check."""
    return (rows / step_of(rows)).round() * step_of(rows)


def expanded(layer: torch.nn.Module) -> torch.nn.Module:
    """A copy of a converted layer that runs in float32. One at a time, these cost little memory."""
    runnable = copy.deepcopy(layer).float()
    decompress_module(runnable)
    return runnable


def check_weights(name: str, original: Tensor, layer: torch.nn.Module) -> TensorCheck:
    """Row by row, so that one wrong scale is not lost among thousands."""
    exact, found = original.double(), expanded(layer).get_parameter("weight").double()
    # A scale cannot be smaller than the least normal number of the type that it is stored in.
    step = step_of(exact).clamp(min=torch.finfo(original.dtype).tiny)
    steps = ((found - exact).abs() / step).nan_to_num(math.inf, math.inf).amax(1)
    wrong = int((steps > STEPS_ALLOWED).sum())
    fault = f"{wrong} of {len(steps)} rows are off, row {int(steps.argmax())} by {steps.max():.3g} steps of INT8"
    error = finite(relative(found, exact))
    return {"name": name, "isInt8": True, "fault": fault if wrong else None, "weightError": error}


def check_output(check: TensorCheck, layer: torch.nn.Module, original: torch.nn.Linear, args: tuple[Tensor]) -> None:
    inputs, weight = args[0].double(), original.weight.double()
    bias = 0 if original.bias is None else original.bias.double()
    exact = inputs @ weight.T + bias
    halves = inputs.bfloat16().float() @ weight.bfloat16().float().T + bias
    floor = relative(halves.bfloat16(), exact)
    rounding = relative(rounded(inputs) @ rounded(weight).T + bias, exact)
    error = relative(expanded(layer)(inputs.float()), exact)
    check.update({"error": finite(error), "rounding": finite(rounding), "floor": finite(floor)})
    allowed = rounding + FLOORS_ALLOWED * floor
    if not error <= allowed:
        check["fault"] = check["fault"] or f"its output is off by {error:.1%}, where {allowed:.1%} is allowed"


@torch.no_grad()
def arbitrate(original: PreTrainedModel, converted: PreTrainedModel, ids: Tensor) -> Arbitration:
    """Each converted layer gets the original's inputs, so a fault is named where it is, and not in all that follows."""
    stored = converted.state_dict()
    tensors: list[TensorCheck] = []
    for name, weight in original.state_dict().items():
        if name not in stored or stored[name].shape != weight.shape:
            raise InputError(f"the two are not one model: the converted has no tensor {name} of the original's shape")
        if stored[name].dtype != torch.int8:
            fault = None if stored[name].equal(weight) else "it was not converted, and yet differs from the original"
            tensors.append({"name": name, "isInt8": False, "fault": fault})
            continue
        place = name.removesuffix(".weight")
        layer = converted.get_submodule(place)
        tensors.append(check_weights(name, weight, layer))
        original.get_submodule(place).register_forward_pre_hook(partial(check_output, tensors[-1], layer))
    int8 = sum(weight.numel() for weight in stored.values() if weight.dtype == torch.int8)
    if int8 == 0:
        raise InputError('the folder to check holds no INT8 tensor; give one that "quantize" wrote')
    before, after = (model(ids, use_cache=False).logits[0].float().log_softmax(-1) for model in (original, converted))
    return {
        "tensors": tensors,
        "int8Share": int8 / original.num_parameters(),
        "tokens": len(before),
        "kl": finite(float((before.exp() * (before - after)).sum(-1).mean())),
        "sameTopToken": float((before.argmax(-1) == after.argmax(-1)).float().mean()),
    }
