"""A nano detector's network, with random weights, to time beside ours.

It has the layers of YOLO11n (Ultralytics, 2024), with each BatchNorm folded into its convolution as
an export would. Decoding and suppression are left out, which is in its favour.
"""

import torch
from torch import Tensor, nn


def conv(
    inputs: int, outputs: int, kernel: int = 1, stride: int = 1, groups: int = 1
) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups)
    nn.init.kaiming_normal_(layer.weight)  # activations keep a range that can be quantized
    return nn.Sequential(layer, nn.SiLU())


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


def bottleneck(width: int, hidden: int) -> Residual:
    return Residual(conv(width, hidden, 3), conv(hidden, width, 3))


class TwoPaths(nn.Module):
    """Two bottlenecks beside a shortcut (C3k)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        half = width // 2
        self.long = nn.Sequential(conv(width, half), bottleneck(half, half), bottleneck(half, half))
        self.short = conv(width, half)
        self.join = conv(width, width)

    def forward(self, features: Tensor) -> Tensor:
        return self.join(torch.cat([self.long(features), self.short(features)], dim=1))


class Stage(nn.Module):
    """Half of the channels go through a block, and all three parts are joined (C3k2)."""

    def __init__(self, inputs: int, outputs: int, hidden: int, deep: bool = False) -> None:
        super().__init__()
        self.split = conv(inputs, 2 * hidden)
        self.block = TwoPaths(hidden) if deep else bottleneck(hidden, hidden // 2)
        self.join = conv(3 * hidden, outputs)

    def forward(self, features: Tensor) -> Tensor:
        both = self.split(features)
        return self.join(torch.cat([both, self.block(both.chunk(2, dim=1)[1])], dim=1))


class Attention(nn.Module):
    """Two heads over the positions of a 128-channel map."""

    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Conv2d(128, 256, 1)
        self.position = nn.Conv2d(128, 128, 3, padding=1, groups=128)
        self.project = nn.Conv2d(128, 128, 1)

    def forward(self, features: Tensor) -> Tensor:
        query, key, value = self.qkv(features).reshape(1, 2, 128, -1).split([32, 32, 64], dim=2)
        weights = (query.transpose(2, 3) @ key * 32**-0.5).softmax(dim=3)
        mixed = (value @ weights.transpose(2, 3)).reshape(features.shape)
        return self.project(mixed + self.position(value.reshape(features.shape)))


class Context(nn.Module):
    """A pyramid of pools (SPPF), then attention on half of the channels (C2PSA)."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = conv(256, 128)
        self.pool = nn.MaxPool2d(5, 1, 2)
        self.widen = nn.Sequential(conv(512, 256), conv(256, 256))
        feedforward = Residual(conv(128, 256), nn.Conv2d(256, 128, 1))
        self.attend = nn.Sequential(Residual(Attention()), feedforward)
        self.join = conv(256, 256)

    def forward(self, features: Tensor) -> Tensor:
        pyramid = [self.narrow(features)]
        for _ in range(3):
            pyramid.append(self.pool(pyramid[-1]))
        plain, attended = self.widen(torch.cat(pyramid, dim=1)).chunk(2, dim=1)
        return self.join(torch.cat([plain, self.attend(attended)], dim=1))


class Head(nn.Module):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        hidden = max(64, min(classes, 100))
        self.boxes = nn.Sequential(conv(width, 64, 3), conv(64, 64, 3), nn.Conv2d(64, 64, 1))
        self.classes = nn.Sequential(
            conv(width, width, 3, groups=width),
            conv(width, hidden),
            conv(hidden, hidden, 3, groups=hidden),
            conv(hidden, hidden),
            nn.Conv2d(hidden, classes, 1),
        )

    def forward(self, features: Tensor) -> Tensor:
        return torch.cat([self.boxes(features), self.classes(features)], dim=1).flatten(2)


class NanoDetector(nn.Module):
    """uint8 RGB [1, H, W, 3], each side a multiple of 32, to [1, 64 + classes, cells]."""

    def __init__(self, classes: int = 80) -> None:
        super().__init__()
        self.to_8 = nn.Sequential(
            conv(3, 16, 3, 2),
            conv(16, 32, 3, 2),
            Stage(32, 64, 16),
            conv(64, 64, 3, 2),
            Stage(64, 128, 32),
        )
        self.to_16 = nn.Sequential(conv(128, 128, 3, 2), Stage(128, 128, 64, deep=True))
        self.to_32 = nn.Sequential(conv(128, 256, 3, 2), Stage(256, 256, 128, deep=True), Context())
        self.enlarge = nn.Upsample(scale_factor=2)
        self.up_16 = Stage(384, 128, 64)
        self.up_8 = Stage(256, 64, 32)
        self.shrink_8 = conv(64, 64, 3, 2)
        self.down_16 = Stage(192, 128, 64)
        self.shrink_16 = conv(128, 128, 3, 2)
        self.down_32 = Stage(384, 256, 128, deep=True)
        self.heads = nn.ModuleList(Head(width, classes) for width in (64, 128, 256))

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.to_8(pixels.permute(0, 3, 1, 2).float() / 255)
        middle = self.to_16(fine)
        coarse = self.to_32(middle)
        middle = self.up_16(torch.cat([self.enlarge(coarse), middle], dim=1))
        fine = self.up_8(torch.cat([self.enlarge(middle), fine], dim=1))
        middle = self.down_16(torch.cat([self.shrink_8(fine), middle], dim=1))
        coarse = self.down_32(torch.cat([self.shrink_16(middle), coarse], dim=1))
        levels = zip(self.heads, (fine, middle, coarse), strict=True)
        return torch.cat([head(features) for head, features in levels], dim=2)
