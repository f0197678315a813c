"""python -m reader.train SHARDS CHECKPOINT STEPS [--start WEIGHTS] trains the reader from its checkpoint on."""

import argparse
import random
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from common.muon import Muon

from .batches import Batch, batch_of, groups_of
from .network import LineReader
from .sample import Sample, read_shard

SEED = 1
MUON_RATE = 0.012
ADAM_RATE = 0.004
WEIGHT_DECAY = 0.015
WARM_UP_STEPS = 100
COOLING_SHARE = 0.85  # Of the steps, over which the rate falls to nothing.
HOPELESS_LOSS = 7  # A line that is read much worse than this counts less, since nobody could read some of them.
MARK_WEIGHT = 0.15
STEPS_PER_CLASS = 4  # On average. The loss is that of one character.
REPORT_STEPS = 250


def surprises(classes: Tensor, batch: Batch) -> Tensor:
    """For each line, the negative logarithm of the probability of its text.

    CTC is several times as quick over a line's own classes. PyTorch's gradient takes those for all that there are,
    and adds their probabilities, so these are taken off again.
    """
    steps = classes.shape[1]
    logs = classes.log_softmax(2).gather(2, batch.alphabets[:, None].expand(-1, steps, -1))
    lines = functional.ctc_loss(logs.transpose(0, 1), batch.spellings, batch.steps, batch.lengths, reduction="none")
    is_inside = torch.arange(steps, device=logs.device) < batch.steps[:, None]
    added = (logs.exp().sum(2) * is_inside).sum(1)
    return lines - added + added.detach()


def softened(losses: Tensor) -> Tensor:
    """Their sum, in which hopeless lines count less."""
    return HOPELESS_LOSS * (losses / HOPELESS_LOSS).log1p().sum()


def loss_of(classes: Tensor, marks: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """The loss of the reading, and the loss of the marks."""
    reading = softened(surprises(classes, batch))
    marking = functional.binary_cross_entropy_with_logits(marks, batch.marks, reduction="sum")
    characters = batch.steps.sum() / STEPS_PER_CLASS
    return reading / characters, marking / characters


def rate_share(step: int, steps: int) -> float:
    return min((step + 1) / WARM_UP_STEPS, 1, (steps - step) / (COOLING_SHARE * steps))


def endless_groups(samples: list[Sample]) -> Iterator[list[Sample]]:
    for epoch in count():
        yield from groups_of(samples, random.Random(SEED + epoch))


def train(shards: Path, checkpoint: Path, steps: int, start: Path | None) -> None:
    torch.manual_seed(SEED)
    torch.set_flush_denormal(True)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    has_bfloat16 = device == "cuda" or torch.cpu._is_avx512_bf16_supported()
    precision = torch.bfloat16 if has_bfloat16 else torch.float32
    network = LineReader().to(device, memory_format=torch.channels_last)
    filters = [weight for weight in network.parameters() if weight.ndim == 4]
    others = [weight for weight in network.parameters() if weight.ndim < 4]
    muon = Muon(filters, MUON_RATE, WEIGHT_DECAY, precision)
    optimisers = (muon, torch.optim.AdamW(others, ADAM_RATE, (0.9, 0.98), 1e-8, 0))
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        done = saved["step"]
    elif start:
        network.load_state_dict(torch.load(start)["network"])
    samples = [sample for path in sorted(shards.glob("*.shard")) for sample in read_shard(path)]
    print(f"{len(samples)} lines, {sum(weight.numel() for weight in network.parameters())} parameters.", flush=True)
    losses: list[float] = []
    for step, group in enumerate(islice(endless_groups(samples), done, steps), done):
        batch = Batch(*(tensor.to(device) for tensor in vars(batch_of(group)).values()))
        with torch.autocast(device, torch.bfloat16, enabled=has_bfloat16):
            classes, marks = network(batch.pictures)
        reading, marking = loss_of(classes.float(), marks.float(), batch)
        (reading + MARK_WEIGHT * marking).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimiser, rate in zip(optimisers, (MUON_RATE, ADAM_RATE), strict=True):
            optimiser.param_groups[0]["lr"] = rate * rate_share(step, steps)
            optimiser.step()
            optimiser.zero_grad()
        losses.append(reading.item())
        if (step + 1) % REPORT_STEPS == 0 or step + 1 == steps:
            states = [optimiser.state_dict() for optimiser in optimisers]
            partial = checkpoint.with_suffix(".partial")
            torch.save({"network": network.state_dict(), "optimisers": states, "step": step + 1}, partial)
            partial.rename(checkpoint)
            mean = sum(losses) / len(losses)
            print(f"Step {step + 1}: loss {mean:.4f}, after {time.process_time():.0f} CPU seconds.", flush=True)
            losses.clear()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shards", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("steps", type=int)
    parser.add_argument("--start", type=Path)
    train(**vars(parser.parse_args()))
