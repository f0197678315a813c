"""Lines of about the same width, as tensors."""

import random
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .sample import HEIGHT, MARKS, STEP, ZERO_LEVEL, Sample

BATCH_COLUMNS = 9600
WIDTH_STEP = 8  # PyTorch prepares its kernels anew for each shape.
POOL_LINES = 20_000  # Lines are sorted by width among this many.


@dataclass
class Batch:
    pictures: Tensor
    # For each line, the blank and the classes that it has.
    alphabets: Tensor
    # The texts of all lines, one after the other, as places in their own alphabets.
    spellings: Tensor
    lengths: Tensor
    steps: Tensor
    marks: Tensor


def padded_width(sample: Sample) -> int:
    return WIDTH_STEP * -(-sample.picture.shape[1] // WIDTH_STEP)


def groups_of(samples: list[Sample], shuffler: random.Random) -> list[list[Sample]]:
    """One pass over the samples."""
    shuffled = shuffler.sample(samples, len(samples))
    groups: list[list[Sample]] = []
    for start in range(0, len(shuffled), POOL_LINES):
        pool = sorted(shuffled[start : start + POOL_LINES], key=padded_width)
        while pool:
            count = max(1, BATCH_COLUMNS // padded_width(pool[-1]))
            groups.append(pool[-count:])
            del pool[-count:]
    shuffler.shuffle(groups)
    return groups


def batch_of(samples: list[Sample]) -> Batch:
    width = max(map(padded_width, samples))
    pictures = np.zeros((len(samples), 1, HEIGHT, width), np.float32)
    marks = np.zeros((len(samples), width // STEP, len(MARKS)), np.float32)
    for picture, own, sample in zip(pictures, marks, samples, strict=True):
        picture[0, :, : sample.picture.shape[1]] = sample.picture
        for left, right, flags in sample.spans:
            own[max(0, round(left / STEP)) : max(0, round(right / STEP))] = flags
    alphabets = [[0, *sorted(set(sample.classes))] for sample in samples]
    longest = max(map(len, alphabets))
    spellings = [own.index(each) for own, sample in zip(alphabets, samples, strict=True) for each in sample.classes]
    return Batch(
        pictures=torch.from_numpy(pictures / ZERO_LEVEL),
        alphabets=torch.tensor([own + [0] * (longest - len(own)) for own in alphabets]),
        spellings=torch.tensor(spellings, dtype=torch.long),
        lengths=torch.tensor([len(sample.classes) for sample in samples]),
        steps=torch.tensor([sample.picture.shape[1] // STEP for sample in samples]),
        marks=torch.from_numpy(marks),
    )
