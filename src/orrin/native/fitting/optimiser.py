"""Muon (Jordan et al., 2024) for the blocks' matrices, and AdamW for the rest.

PyTorch's own Muon always works in bfloat16, which most CPUs can only emulate.
"""

import torch
from torch import Tensor

from orrin.native.fitting.network import Network

_MATRIX_RATE = 0.012
_MATRIX_DECAY = 0.15
_MOMENTUM = 0.9


class Optimiser:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._matrices = [each for each in network.blocks.parameters() if each.ndim == 2]
        self._momenta = [torch.zeros_like(each) for each in self._matrices]
        vectors = [each for each in network.blocks.parameters() if each.ndim == 1]
        groups = [
            {"params": [network.embedding.weight], "peak": 0.02, "weight_decay": 0.3},
            {"params": [network.head.weight, *vectors], "peak": 0.004, "weight_decay": 0.1},
        ]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)

    @torch.no_grad()
    def step(self, pace: float) -> None:
        """`pace` is the share of the peak learning rates to use."""
        for group in self._adam.param_groups:
            group["lr"] = pace * group["peak"]
        self._adam.step()
        rate = pace * _MATRIX_RATE
        for matrix, momentum in zip(self._matrices, self._momenta, strict=True):
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            ahead = matrix.grad.lerp(momentum, _MOMENTUM).to(self._network.precision)
            scale = max(1, matrix.shape[0] / matrix.shape[1]) ** 0.5
            matrix.mul_(1 - rate * _MATRIX_DECAY).add_(_orthogonal(ahead), alpha=-rate * scale)
        self._network.zero_grad()


def _orthogonal(x: Tensor) -> Tensor:
    """Nearly so, by five Newton-Schulz steps."""
    if x.shape[0] > x.shape[1]:
        return _orthogonal(x.T).T
    x = x / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x
