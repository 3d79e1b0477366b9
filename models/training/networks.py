"""The five networks. Each takes pictures as `models.levels` prepares them."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.contract import CHECKER_SIZE, SQUARER_GUESS, SQUARER_SIZE, STRIDE, SURFACE_STRIDE
from models.levels import LEVELS, Levels


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branch = _conv(channels, channels)

    def forward(self, features: Tensor) -> Tensor:
        total: Tensor = features + self.branch(features)
        return total


class _Trunk(nn.Module):
    """Features for each cell, with a coarser branch that sees the whole card. Widths suit 8- and 16-lane SIMD."""

    def __init__(self, fine: int, coarse: int, depth: int, joins: int = 1, colours: int = 3) -> None:
        super().__init__()
        first = 16 * colours // 3
        self.near = nn.Sequential(
            _conv(colours, first, 2, 4), _conv(first, 32, 2), _Residual(32), _conv(32, fine, 2), _Residual(fine)
        )
        self.far = nn.Sequential(
            _conv(fine, coarse, 2), *(_Residual(coarse) for _ in range(depth)), _conv(coarse, fine, 1, 1)
        )
        self.join = nn.Sequential(*(_Residual(fine) for _ in range(joins)))

    def forward(self, pixels: Tensor) -> Tensor:
        # Half precision trains twice as fast where the processor has it, and far slower where it has not.
        with torch.autocast("cpu", enabled=self.training and torch.cpu._is_avx512_bf16_supported()):
            near = self.near(pixels)
            joined: Tensor = self.join(near + functional.interpolate(self.far(near), scale_factor=2.0))
        return joined.float() if self.training else joined


def _planes(pictures: Tensor, levels: Levels) -> Tensor:
    return (pictures.permute(0, 3, 1, 2).float() - levels.zero) * levels.step


class Finder(nn.Module):
    """For each cell: log-odds of a top card centred there, its offset, log width and length, and twice its angle.

    And on a finer grid, the log-odds that the surface is a card, and that it is a hand or an arm.
    """

    def __init__(self) -> None:
        super().__init__()
        self.trunk, self.head = _Trunk(48, 80, 4, joins=2), nn.Conv2d(48, 7, 1)
        finer = STRIDE // SURFACE_STRIDE
        self.surface = nn.Sequential(nn.Conv2d(48, 2 * finer**2, 1), nn.PixelShuffle(finer))
        self.register_buffer("prior", torch.tensor([-4.0, 0, 0, 0, 0, 0, 0]).view(1, 7, 1, 1))

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        features = self.trunk(_planes(pictures, LEVELS["finder"]))
        return self.head(features) * 0.3 + self.prior, self.surface(features)


class Squarer(nn.Module):
    """From a rough crop: the true corners, on which every cell votes, and log-odds that this is a top card."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk, self.head = _Trunk(48, 64, 4, joins=2), nn.Conv2d(48, 12, 1)
        self.whole = nn.Sequential(nn.Linear(96, 48), nn.ReLU(), nn.Linear(48, 1))
        columns, rows = ((torch.arange(side // STRIDE) + 0.5) * STRIDE for side in SQUARER_SIZE)
        cells = torch.stack(torch.meshgrid(columns, rows, indexing="xy")).flatten(1)
        self.register_buffer("cells", cells)
        # Cells near a corner start with most of its vote.
        self.register_buffer("prior", -torch.cdist(torch.tensor(SQUARER_GUESS), cells.T) / STRIDE)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        features = self.trunk(_planes(pictures, LEVELS["squarer"]))
        votes = self.head(features).reshape(-1, 4, 3, math.prod(SQUARER_SIZE) // STRIDE**2)
        weights = torch.softmax(votes[:, :, 0] + self.prior, -1)
        corners = ((votes[:, :, 1:] * 2 + self.cells) * weights[:, :, None]).sum(-1)
        pooled = torch.cat([features.mean((2, 3)), features.amax((2, 3)) * 0.3], 1)
        return corners, self.whole(pooled)[:, 0]


class Namer(nn.Module):
    """For each cell of a face: a unit vector that says what is printed there, and log-odds that it shows clearly."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk, self.head = _Trunk(64, 64, 2), nn.Conv2d(64, 25, 1)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        cells = self.head(self.trunk(_planes(pictures, LEVELS["namer"]))).flatten(2).transpose(1, 2)
        features = cells[..., 1:]
        return features / (features.norm(dim=-1, keepdim=True) + 1e-9), cells[..., 0] + 3


class Matcher(nn.Module):
    """From a face and a taught picture: log-odds that the print is the same all over.

    And for each cell, the log-odds that the print differs there, and that a hand hides it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.trunk, self.head = _Trunk(48, 48, 2, colours=6), nn.Conv2d(48, 3, 1)
        with torch.no_grad():  # Half of the first filters begin as differences, which are otherwise slow to learn.
            filters = self.get_parameter("trunk.near.0.0.weight")
            filters[::2, 3:] = -filters[::2, :3]

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        cells = self.head(self.trunk(_planes(pictures, LEVELS["matcher"])))
        # The worst cell decides, so that one wrong mark outweighs any amount of agreement.
        return 6 - cells[:, 0].flatten(1).logsumexp(1), cells[:, 1:] - 2


class Checker(nn.Module):
    """From an exact crop of a card whose print matches: log-odds that it is on top, and that each cell is covered."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = _Trunk(48, 64, 4, joins=2)
        # An edge means one thing where the card's own should be, and the opposite inside it.
        self.places = nn.Parameter(torch.zeros(48, *(side // STRIDE for side in CHECKER_SIZE[::-1])))
        self.mix, self.head = nn.Conv2d(48, 48, 1), nn.Conv2d(48, 3, 1)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        cells = self.head((self.mix(self.trunk(_planes(pictures, LEVELS["checker"]))) + 8 * self.places).relu())
        return 6 + 4 * cells[:, 0].mean((1, 2)) - cells[:, 1].flatten(1).logsumexp(1), cells[:, 2] - 3
