"""The log-probabilities of given tokens, in batches that fit in memory."""

from collections.abc import Iterator
from collections.abc import Sequence as Many
from itertools import takewhile

import torch
from torch import Tensor

from .calls import Sequence
from .forest import Forest
from .network import Network

# Attention costs the square of a row's length, so a tree grows to only so many times its longest branch.
WIDEST = 2
NEVER_TOO_WIDE = 256


def rows_of(inputs: list[list[int]], groups: list[object], batch_tokens: int) -> list[tuple[int, list[int]]]:
    """Each row's count of tokens, and the sequences in it."""
    members: dict[object, list[int]] = {}
    for index, group in enumerate(groups):
        members.setdefault(group, []).append(index)
    rows: list[tuple[int, list[int]]] = []
    for indexes in members.values():
        widest = min(batch_tokens, max(NEVER_TOO_WIDE, WIDEST * max(len(inputs[index]) for index in indexes)))
        size, row = 0, list[int]()
        # In sorted order, a sequence shares most with the one before it.
        for index in sorted(indexes, key=inputs.__getitem__):
            ids = inputs[index]
            pairs = zip(ids, inputs[row[-1]] if row else [], strict=False)
            added = len(ids) - sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
            if row and added > 0 and size + added > widest:
                rows.append((size, row))
                size, row, added = 0, [], len(ids)
            size += added
            row.append(index)
        rows.append((size, row))
    return rows


def batches_of(rows: list[tuple[int, list[int]]], batch_tokens: int) -> Iterator[list[list[int]]]:
    """Rows of like length go together, so that little is padding."""
    waiting = sorted(rows, key=lambda row: -row[0])
    while waiting:
        count = max(1, batch_tokens // waiting[0][0])
        yield [row for _, row in waiting[:count]]
        waiting = waiting[count:]


def score(
    network: Network, sequences: Many[Sequence], temperature: float, batch_tokens: int
) -> Iterator[tuple[list[int], Tensor]]:
    """For each batch, its sequences, and the log-probabilities of all their targets in one line."""
    inputs = [sequence["ids"][: sequence["targets"][-1]] for sequence in sequences]
    groups: list[object] = [
        sequence["group"] if network.takes_trees else index for index, sequence in enumerate(sequences)
    ]
    for batch in batches_of(rows_of(inputs, groups, batch_tokens), batch_tokens):
        indexes = [index for row in batch for index in row]
        forest = Forest(len(batch), network.device)
        forest.start_lanes([place for place, row in enumerate(batch) for _ in row])
        block = forest.grow({lane: inputs[index] for lane, index in enumerate(indexes)})
        wanted: dict[int, int] = {}
        lines, tokens = [], []
        for lane, index in enumerate(indexes):
            for target in sequences[index]["targets"]:
                node = forest.lanes[lane].row * forest.width + block.paths[lane][target - 1]
                lines.append(wanted.setdefault(node, len(wanted)))
                tokens.append(sequences[index]["ids"][target])
        # With one sequence a row, the padding comes last and nothing sees it.
        layout = {}
        if len(indexes) > len(batch):
            layout = {"position_ids": block.positions, "attention_mask": forest.mask(block.owners, 0, network.dtype)}
        logits = network.logits(list(wanted), input_ids=block.ids, use_cache=False, **layout)
        places = torch.tensor(lines) * logits.shape[1] + torch.tensor(tokens)
        yield indexes, (logits / temperature).log_softmax(-1).flatten().index_select(0, places.to(network.device))
