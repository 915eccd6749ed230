"""
Sequences that begin alike are laid out as a tree, one tree a row of the batch, so that each shared token is computed
once. A mask lets a token see its own ancestors alone, and its position is its depth.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

NOBODY = -1


@dataclass
class Lane:
    """One sequence's way through its row."""

    row: int
    tip: int = NOBODY
    length: int = 0


@dataclass
class Block:
    """New columns of the batch. All tensors are rows by columns."""

    start: int
    ids: Tensor
    positions: Tensor
    owners: Tensor
    """A lane that passes through the token, or NOBODY for padding."""
    paths: dict[int, list[int]]
    """By lane, the column of each token that was added to it."""


class Forest:
    def __init__(self, rows: int, device: torch.device) -> None:
        self.children: list[dict[tuple[int, int], int]] = [{} for _ in range(rows)]
        self.device = device
        self.width = 0
        self.start_lanes([])

    def start_lanes(self, rows: list[int]) -> None:
        """New lanes set out from the roots. The trees stay, so what they repeat is not added again."""
        self.lanes = [Lane(row) for row in rows]
        # The last line is NOBODY's.
        self.visited = torch.zeros((len(rows) + 1, 0), dtype=torch.bool, device=self.device)

    def keep(self, rows: list[int]) -> None:
        self.children = [self.children[row] for row in rows]

    def grow(self, additions: dict[int, list[int]]) -> Block:
        """Adds tokens to lanes. The last of each is always in the block, since its logits are wanted."""
        start = self.width
        added: list[list[tuple[int, int, int]]] = [[] for _ in self.children]
        paths: dict[int, list[int]] = {}
        for index, tokens in additions.items():
            lane, path = self.lanes[index], paths.setdefault(index, [])
            children, nodes = self.children[lane.row], added[lane.row]
            for place, token in enumerate(tokens, 1):
                column = children.get((lane.tip, token))
                if column is None or (column < start and place == len(tokens)):
                    column = children[lane.tip, token] = start + len(nodes)
                    nodes.append((token, lane.length, index))
                path.append(column)
                lane.tip = column
                lane.length += 1
        columns = max(map(len, added))
        self.width += columns
        self._visit(paths)
        padded = [nodes + [(0, 0, NOBODY)] * (columns - len(nodes)) for nodes in added]
        ids, positions, owners = torch.tensor(padded, device=self.device).unbind(-1)
        return Block(start, ids, positions, owners, paths)

    def _visit(self, paths: dict[int, list[int]]) -> None:
        if self.width > self.visited.shape[1]:
            self.visited = torch.nn.functional.pad(self.visited, (0, self.width + 256 - self.visited.shape[1]))
        lanes = [index for index, path in paths.items() for _ in path]
        columns = [column for path in paths.values() for column in path]
        self.visited[torch.tensor(lanes), torch.tensor(columns)] = True

    def mask(self, owners: Tensor, start: int, dtype: torch.dtype) -> Tensor:
        """For the columns from `start` on. Columns rise along a lane, so its earlier ones are a token's ancestors."""
        keys = torch.arange(start + owners.shape[1], device=self.device)
        queries = keys[start:, None]
        sees = (self.visited[:, : len(keys)][owners] & (keys < queries)) | (keys == queries)
        blocked = torch.full(sees.shape, torch.finfo(dtype).min, dtype=dtype, device=self.device)
        return blocked.masked_fill_(sees, 0)[:, None]
