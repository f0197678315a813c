"""python -m scene.train_icons FOLDER STEPS trains the network that names icons, on what draw-icons.ts wrote."""

import sys
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from common.fit import DEVICE, fit, quickly

from .networks import ICON_SIDE, IconNetwork

DRAWN_SIDE = 64
MARGIN_SHARE = 0.1  # As in src/scene/detect/patches.ts.
GROUPS = 4  # Each has icons of one size on screen.
GROUP_SIZE = 48
OTHER_SHARE = 0.33
BADGE_SHARE = 0.14  # Of the icons, which are cut out of a disc or a square.
SHADED_SHARE = 0.25
SIDES_PX = (7, 8, 9, 10, 11, 12, 12, 13, 14, 14, 15, 16, 16, 18, 20, 24, 32)


def load(folder: Path) -> tuple[Tensor, Tensor]:
    """The ink of each icon, cut to a square around it, and its meaning."""
    records = torch.from_numpy(np.fromfile(folder / "icons.bin", np.uint8)).view(-1, 1 + DRAWN_SIDE**2)
    records = records[records[:, 1:].amax(1) > 60]
    ink = records[:, 1:].view(-1, 1, DRAWN_SIDE, DRAWN_SIDE) / 255
    places = (torch.arange(DRAWN_SIDE) + 0.5) * 2 / DRAWN_SIDE - 1
    frames = torch.zeros(len(ink), 2, 3)
    spans: list[Tensor] = []
    for axis, across in enumerate((2, 3)):
        is_inked = ink.amax(across)[:, 0] > 0.12
        low, high = places.where(is_inked, 1).amin(1), places.where(is_inked, -1).amax(1)
        frames[:, axis, 2] = (low + high) / 2
        spans.append(high - low + 2 / DRAWN_SIDE)
    frames[:, 0, 0] = frames[:, 1, 1] = torch.maximum(*spans) * (0.5 + MARGIN_SHARE)
    grid = functional.affine_grid(frames, [len(ink), 1, 48, 48], align_corners=False)
    return functional.grid_sample(ink, grid, align_corners=False), records[:, 0].long()


def on_badges(ink: Tensor) -> Tensor:
    """Each on a disc or a rounded square, as a hole in it or in another colour."""
    count, _, side, _ = ink.shape
    zoom = torch.empty(count, 1, 1).uniform_(1.3, 2.1)
    grid = functional.affine_grid(torch.eye(2, 3) * zoom, list(ink.shape), False)
    symbol = functional.grid_sample(ink, grid, align_corners=False)
    places = torch.linspace(-1, 1, side).abs() * (1 + 2 * MARGIN_SHARE)
    roundness = torch.where(torch.rand(count, 1, 1, 1) < 0.65, 2.0, 8.0)
    radius = (places[:, None] ** roundness + places**roundness) ** (1 / roundness)
    badge = ((1 - radius) * side / 2).clamp(0, 1)
    is_hole = torch.rand(count, 1, 1, 1) < 0.65
    level = torch.rand(count, 1, 1, 1) * 0.35
    return torch.where(is_hole, badge * (1 - symbol * (1 - level)), torch.maximum(badge * (0.1 + level), symbol))


def shaded(ink: Tensor) -> Tensor:
    """With a gradient or a gloss, and an outline that keeps its strength."""
    light = functional.interpolate(torch.rand(len(ink), 1, 3, 2), ink.shape[2:], mode="bilinear")
    inside = -functional.max_pool2d(-ink, 5, 1, 2)
    return ink * (1 - 0.5 * light) - inside * (1 - 0.5 * light) * torch.rand(len(ink), 1, 1, 1) * 0.7


def as_on_screen(ink: Tensor) -> Tensor:
    """Stretched a little, with other strokes, drawn in a few pixels, and cut out with a loose hand."""
    count = len(ink)
    side = round(SIDES_PX[int(torch.randint(len(SIDES_PX), ()))] * (1 + 2 * MARGIN_SHARE))
    frames = torch.eye(2, 3) + torch.randn(count, 2, 3) * torch.tensor([[0.07, 0.02, 0.035], [0.02, 0.07, 0.035]])
    ink = functional.grid_sample(ink, functional.affine_grid(frames, list(ink.shape), False), align_corners=False)
    soft = functional.avg_pool2d(ink, 3, 1, 1)
    weight = torch.rand(count, 1, 1, 1)
    ink = torch.where(weight < 0.25, (3 * soft).clamp(0, 1), torch.where(weight > 0.75, soft**3, ink))
    painted = round(SHADED_SHARE * count)
    ink[:painted] = shaded(ink[:painted]).clamp(0)
    pixels = functional.interpolate(ink, side, mode="area") ** torch.randn(count, 1, 1, 1).mul(0.3).exp()
    patch = functional.avg_pool2d(functional.interpolate(pixels, 2 * ICON_SIDE, mode="nearest-exact"), 2)
    return patch / patch.amax((2, 3), keepdim=True).clamp(1e-3)


def train(folder: Path, steps: int) -> None:
    ink, meanings = load(folder)
    counts = meanings.bincount()
    shares = counts**0.5
    shares[-1] = shares[:-1].sum() * OTHER_SHARE / (1 - OTHER_SHARE)
    weights = (shares / counts)[meanings]
    network = IconNetwork(len(counts)).to(memory_format=torch.channels_last)

    def loss_at() -> Tensor:
        drawn = weights.multinomial(GROUPS * GROUP_SIZE, True)
        icons = ink[drawn]
        badged = torch.rand(len(drawn)) < BADGE_SHARE
        icons[badged] = on_badges(icons[badged])
        patches = torch.cat([as_on_screen(group) for group in icons.split(GROUP_SIZE)])
        with quickly():
            logits = network(patches.to(DEVICE))
        return functional.cross_entropy(logits, meanings[drawn].to(DEVICE), label_smoothing=0.01)

    fit(network, loss_at, steps, folder / "icons.pt", None)


if __name__ == "__main__":
    train(Path(sys.argv[1]), int(sys.argv[2]))
