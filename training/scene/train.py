"""python -m scene.train FOLDER patches|graph STEPS [--start WEIGHTS] trains a network on what prepare.ts wrote."""

import argparse
import json
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from common.fit import DEVICE, fit, quickly

from .networks import CLASSES, FEATURES, FLAGS, LABEL_SLOTS, PATCH, SLOTS, TRAITS, GraphNetwork, PatchNetwork, sizes_of

PATCH_BATCH = 384
SCREENS_PER_STEP = 8
REAL_WEIGHT = 1.8  # A screen with other people's controls is drawn this much more often than a made-up one.
ENABLED = 2  # Its place among the flags.
DISABLED_WEIGHT = 3.0  # Disabled controls are rare, and one that is called enabled makes a broken app pass.
HIDDEN_SHARE = 0.06
FLAG_WEIGHTS = torch.tensor([1.5, 0.5, 1, 0.7, 0.5, 0.3])
LOOKS_NOISE = 0.5  # The patch network knows its training screens too well. With noise, the graph learns to doubt it.


@dataclass
class Screen:
    patches: Tensor
    boxes: Tensor
    traits: Tensor
    neighbours: Tensor
    # For each proposal and class, whether that class would be right.
    classes: Tensor
    flags: Tensor
    links: Tensor
    # How often it is drawn.
    weight: float


def load(folder: Path) -> tuple[Tensor, list[Screen]]:
    """All patches of a split, and its screens, which refer to them by number."""
    paths = sorted(folder.glob("*.patches"))
    counts = [path.stat().st_size // int(np.prod(PATCH)) for path in paths]
    patches = np.empty((sum(counts), *PATCH), np.uint8)
    screens: list[Screen] = []
    first = 0
    for path, count in zip(paths, counts, strict=True):
        patches[first : first + count] = np.fromfile(path, np.uint8).reshape(-1, *PATCH)
        for line in path.with_suffix(".jsonl").read_text().splitlines():
            data = {name: torch.from_numpy(np.array(values)) for name, values in json.loads(line).items()}
            if len(data["patches"]) > 1:
                screens.append(
                    Screen(
                        data["patches"] + first,
                        data["boxes"].float().view(-1, 4),
                        data["traits"].float().view(-1, TRAITS),
                        data["neighbours"].view(-1, SLOTS),
                        (data["classes"][:, None] >> torch.arange(CLASSES)) & 1 > 0,
                        data["flags"].view(-1, FLAGS).to(torch.int8),
                        data["links"].view(-1, LABEL_SLOTS).to(torch.int8),
                        1.0 if path.stem in ("made", "made-plain") else REAL_WEIGHT,
                    )
                )
        first += count
    return torch.from_numpy(patches), screens


def varied(patches: Tensor, recolours: bool = True) -> Tensor:
    """In other hues, a little lighter or darker, and sometimes inverted or shifted by a cell.

    The patches of one screen must keep their colours, which the graph network compares.
    """
    count = len(patches)
    rows, columns = (int(step) for step in torch.randint(-1, 2, (2,)) * (torch.rand(2) < 0.3))
    levels = patches.to(DEVICE).roll((rows, columns), (1, 2)).float()
    if not recolours:
        return levels.permute(0, 3, 1, 2) / 255
    hues = torch.eye(3)[torch.rand(count, 3).argsort(1)]
    hues[torch.rand(count) < 0.6] = torch.eye(3)
    gain = (0.85 + 0.2 * torch.rand(count, 1, 1)) * torch.where(torch.rand(count, 1, 1) < 0.12, -1, 1)
    offset = (1 - gain) / 2 + (1 - gain.abs()) * (torch.rand(count, 1, 1) - 0.5)
    mixed = torch.baddbmm(offset.to(DEVICE), levels.view(count, -1, 3), (hues * gain / 255).to(DEVICE))
    return mixed.clamp_(0, 1).view(count, *PATCH).permute(0, 3, 1, 2)


def known_loss(logits: Tensor, answers: Tensor) -> Tensor:
    """For each answer that is not -1."""
    answers = answers.to(DEVICE)
    losses = functional.binary_cross_entropy_with_logits(logits, answers.clamp(0).float(), reduction="none")
    return losses * (answers >= 0)


def loss_of(logits: Tensor, classes: Tensor, flags: Tensor) -> Tensor:
    """For each proposal. The truth is sometimes wrong, so a very large loss counts less."""
    chosen = logits[:, :CLASSES]
    surprise = chosen.logsumexp(1) - chosen.masked_fill(~classes.to(DEVICE), -1e4).logsumexp(1)
    losses = surprise + known_loss(logits[:, CLASSES:], flags) @ FLAG_WEIGHTS.to(DEVICE)
    weights = torch.where((flags[:, ENABLED] == 0) & ~classes[:, 0], DISABLED_WEIGHT, 1.0).to(DEVICE)
    return weights * 4 * (losses / 4).log1p()


def train_patches(folder: Path, steps: int, start: Path | None) -> None:
    patches, screens = load(folder / "trained")
    numbers = torch.cat([screen.patches for screen in screens])
    sizes = torch.cat([sizes_of(screen.boxes, screen.traits) for screen in screens])
    classes = torch.cat([screen.classes for screen in screens])
    flags = torch.cat([screen.flags for screen in screens])
    # Rare classes and states are drawn more often, and a patch that is on many screens less so.
    kinds = classes.int().argmax(1) * 4 + (flags[:, ENABLED] == 0) * 2 + (flags[:, 3] == 1)
    realness = torch.cat([torch.full((len(each.patches),), each.weight) for each in screens])
    weights = realness * numbers.bincount()[numbers] ** -0.7 * kinds.bincount()[kinds] ** -0.45 * ~classes.all(1)
    ladder = weights.double().cumsum(0)
    network = PatchNetwork().to(memory_format=torch.channels_last)
    print(f"{len(screens)} screens, {len(numbers)} proposals, {len(patches)} patches.", flush=True)

    def loss_at() -> Tensor:
        drawn = torch.searchsorted(ladder, torch.rand(PATCH_BATCH, dtype=torch.float64) * ladder[-1])
        pictures = varied(patches[numbers[drawn]])
        with quickly():
            looks = network(pictures)
        return loss_of(network.guess(looks, sizes[drawn].to(DEVICE)), classes[drawn], flags[drawn]).mean()

    fit(network, loss_at, steps, folder / "patches.pt", start)


@torch.no_grad()
def looks_of(folder: Path, patches: Tensor) -> Tensor:
    network = PatchNetwork().to(DEVICE, memory_format=torch.channels_last).eval()
    network.load_state_dict(torch.load(folder / "patches.pt")["network"])
    with quickly():
        return torch.cat([network(varied(batch, False)) for batch in patches.split(PATCH_BATCH)])


def train_graph(folder: Path, steps: int, start: Path | None) -> None:
    patches, screens = load(folder / "trained")
    looks = looks_of(folder, patches)
    noise = torch.zeros(looks.shape[1], device=DEVICE)
    noise[:FEATURES] = LOOKS_NOISE * looks[:, :FEATURES].std(0)
    chances = torch.tensor([screen.weight for screen in screens])
    network = GraphNetwork()

    def loss_at() -> Tensor:
        drawn = [screens[at] for at in torch.multinomial(chances, SCREENS_PER_STEP).tolist()]
        counts = [len(screen.patches) for screen in drawn]
        firsts = accumulate(counts, initial=0)
        # The usual height of text is only estimated, so all sizes vary with it.
        boxes = torch.cat([screen.boxes * float(torch.randn(()).mul(0.1).exp()) for screen in drawn])
        neighbours = torch.cat([screen.neighbours + first for screen, first in zip(drawn, firsts, strict=False)])
        numbers, traits, classes, flags, answers = (
            torch.cat([getattr(screen, name) for screen in drawn])
            for name in ("patches", "traits", "classes", "flags", "links")
        )
        own = looks[numbers]
        # Some patches are hidden, so that a proposal is also told by its neighbours.
        own[:, :FEATURES] *= torch.rand(len(own), 1, device=DEVICE) > HIDDEN_SHARE
        inputs = (own + noise * torch.randn_like(own), boxes, traits, neighbours)
        with quickly():
            logits, links = network(*(each.to(DEVICE) for each in inputs), counts)
        return (loss_of(logits, classes, flags).sum() + known_loss(links, answers).sum()) / (200 * SCREENS_PER_STEP)

    fit(network, loss_at, steps, folder / "graph.pt", start)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("network", choices=("patches", "graph"))
    parser.add_argument("steps", type=int)
    parser.add_argument("--start", type=Path)
    options = parser.parse_args()
    (train_patches if options.network == "patches" else train_graph)(options.folder, options.steps, options.start)
