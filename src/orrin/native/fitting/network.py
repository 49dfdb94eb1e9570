"""The transformer of `transformer.py`, in the form that can be trained."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from orrin.native.transformer import (
    BUCKETS,
    HEADS,
    HIDDEN,
    NORM_FLOOR,
    WIDTH,
    Weights,
    attention_bias,
)

_CUE_DROPOUT = 5.0
"""As a multiple of the rate elsewhere: the cues are where a text is most easily learned by rote."""


class Dropout:
    """Its masks are cut from one long random strip, since drawing them is slow on a CPU."""

    def __init__(self) -> None:
        self.rate = 0.0
        self._strip = torch.empty(0)

    def set(self, rate: float, like: Tensor) -> None:
        if rate != self.rate:
            self.rate = rate
            self._strip = ((torch.rand(1 << 22) >= rate) / (1 - rate)).to(like)

    def __call__(self, x: Tensor) -> Tensor:
        if not (self.rate and torch.is_grad_enabled()):
            return x
        start = int(torch.randint(len(self._strip) - x.numel(), ()))
        return x * self._strip[start : start + x.numel()].view(x.shape)


class Block(nn.Module):
    """A new one changes nothing, so a trained network can be given more of them."""

    def __init__(self) -> None:
        super().__init__()
        self.echo = nn.Parameter(torch.full((WIDTH,), 0.3))
        self.attend = nn.Linear(WIDTH, 3 * WIDTH, bias=False)
        self.merge = nn.Linear(WIDTH, WIDTH, bias=False)
        self.expand = nn.Linear(WIDTH, HIDDEN, bias=False)
        self.shrink = nn.Linear(HIDDEN, WIDTH, bias=False)
        nn.init.zeros_(self.merge.weight)
        nn.init.zeros_(self.shrink.weight)

    def forward(self, x: Tensor, bias: Tensor, drop: Dropout) -> Tensor:
        rows, size, _ = x.shape
        normed = _norm(x)
        normed = normed + self.echo.to(normed.dtype) * functional.pad(normed, (0, 0, 1, -1))
        projected = self.attend(normed).view(rows, size, 3, HEADS, -1)
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        # Spelt out, since at this size the fused kernel takes four times as long on a CPU.
        scores = (query * (WIDTH // HEADS) ** -0.5) @ key.transpose(2, 3) + bias[:, :size, :size]
        attended = (scores.softmax(-1) @ value).transpose(1, 2).reshape(x.shape)
        x = x + drop(self.merge(attended))
        hidden = self.expand(_norm(x)).relu()
        return x + drop(self.shrink(drop(hidden * hidden)))


class Network(nn.Module):
    def __init__(self, depth: int) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(256 + BUCKETS, WIDTH, mode="sum")
        self.blocks = nn.ModuleList(Block() for _ in range(depth))
        self.head = nn.Linear(WIDTH, 256, bias=False)
        nn.init.normal_(self.embedding.weight[:256], std=0.5)
        nn.init.zeros_(self.embedding.weight[256:])
        nn.init.zeros_(self.head.weight)
        self.device = _best_device()
        self.precision = torch.bfloat16 if _has_bfloat16(self.device) else torch.float32
        self.to(self.device)
        self._bias = torch.from_numpy(attention_bias()).to(self.device, self.precision)
        self._drop = Dropout()

    def set_dropout(self, rate: float) -> None:
        self._drop.set(rate, like=self._bias)

    def forward(self, cues: Tensor) -> Tensor:
        flat, drop = cues.to(self.device).flatten(0, 1), self._drop
        kept = torch.ones(flat.shape, device=self.device)
        if torch.is_grad_enabled():
            kept[:, 1:] = functional.dropout(kept[:, 1:], _CUE_DROPOUT * drop.rate)
        x = self.embedding(flat, per_sample_weights=kept).view(*cues.shape[:2], WIDTH)
        is_halved = self.precision is torch.bfloat16
        with torch.autocast(self.device.type, torch.bfloat16, enabled=is_halved):
            x = drop(x.to(self.precision))
            for block in self.blocks:
                x = block(x, self._bias, drop)
            return cast(Tensor, self.head(drop(_norm(x)))).float()

    def take(self, weights: Weights) -> None:
        """Blocks that the weights lack stay as they are."""
        self.load_state_dict({k: torch.from_numpy(v) for k, v in weights.items()}, strict=False)


def weights_of(module: nn.Module) -> Weights:
    return {name: each.cpu().numpy().copy() for name, each in module.state_dict().items()}


def _norm(x: Tensor) -> Tensor:
    return functional.rms_norm(x, (WIDTH,), eps=NORM_FLOOR)


def _best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is slower than full precision."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
