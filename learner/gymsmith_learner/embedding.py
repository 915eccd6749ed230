"""Texts as vectors, from an encoder in plain Transformers."""

import torch
from transformers import AutoModel, AutoTokenizer

from .calls import InputError

BATCH, MOST_TOKENS = 32, 512


@torch.no_grad()
def embed(model: str, texts: list[str]) -> list[list[float]]:
    """The mean over each text's tokens, at length 1."""
    try:
        tokenizer, encoder = AutoTokenizer.from_pretrained(model), AutoModel.from_pretrained(model, dtype=torch.float32)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(f"the embedder {model} could not be read, as a folder or from the hub: {cause}") from error
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    longest = min(MOST_TOKENS, tokenizer.model_max_length)
    vectors: list[list[float]] = []
    for start in range(0, len(texts), BATCH):
        batch = tokenizer(
            texts[start : start + BATCH], padding=True, truncation=True, max_length=longest, return_tensors="pt"
        )
        sums = (encoder(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
        vectors += torch.nn.functional.normalize(sums).tolist()
    return vectors
