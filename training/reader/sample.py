"""A line as the network sees it. src/reader/screen/picture.ts makes the same picture at run time."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .alphabet import FOREIGN, ICON, ILLEGIBLE, UNSPELT, spell

HEIGHT = 32
MARGIN = 6  # Of the picture, on each side of the line's box. It shows what stands around the line on the screen.
MAX_SCALE = 1.5  # A lower line is not enlarged to fill the picture, so the size of its letters still shows.
STEP = 2  # The network answers once for this many columns.
TRUNK_STEP = 4  # A picture's width is a multiple of this.
ZERO_LEVEL = 127
AXIS_ROUNDS = 4
MARKS = ("word", "struck", "foreign", "illegible")  # What the network says of each step, besides its class.


@dataclass
class Box:
    left: int
    top: int
    right: int
    bottom: int


@dataclass
class Word:
    text: str
    left: float
    right: float
    is_struck: bool = False

    @property
    def marks(self) -> tuple[bool, ...]:
        """In the order of MARKS."""
        return (self.text != ICON, self.is_struck, self.text == FOREIGN, self.text == ILLEGIBLE)


@dataclass
class Sample:
    picture: NDArray[np.int8]
    classes: list[int]
    # Each word's first and last column in the picture, and its marks.
    spans: list[tuple[float, float, tuple[bool, ...]]]


def scale_of(box: Box) -> float:
    return min(MAX_SCALE, (HEIGHT - 2 * MARGIN) / (box.bottom - box.top))


def picture_of(screen: NDArray[np.uint8], box: Box) -> NDArray[np.float32]:
    """The line and its surroundings in one channel, where the background is 0 and the strongest ink is 1."""
    scale = scale_of(box)
    above_line = (HEIGHT / scale - (box.bottom - box.top)) / 2
    width = TRUNK_STEP * int(np.ceil(((box.right - box.left) * scale + 2 * MARGIN) / TRUNK_STEP))
    reach = int(np.ceil(max(above_line, (MARGIN + TRUNK_STEP + 1) / scale))) + 1
    rows = np.arange(box.top - reach, box.bottom + reach).clip(0, screen.shape[0] - 1)
    columns = np.arange(box.left - reach, box.right + reach).clip(0, screen.shape[1] - 1)
    around = screen.take(rows, 0).take(columns, 1).transpose(2, 0, 1).astype(np.float32, order="C")
    red, green, blue = main_axis(around[:, reach:-reach, reach:-reach].reshape(3, -1))
    grey = red * around[0] + green * around[1] + blue * around[2]
    levels = grey[reach:-reach, reach:-reach]
    rim = np.concatenate((grey[reach - 1, reach:-reach], levels[0], levels[-1], grey[-reach, reach:-reach]))
    ground = np.sort(rim)[len(rim) // 2]
    above = levels.max() - ground
    below = ground - levels.min()
    contrast = max(above, below, 1) * (1 if above >= below else -1)
    left = reach - MARGIN / scale
    top = reach - above_line
    source = (left, top, left + width / scale, top + HEIGHT / scale)
    ink = Image.fromarray(((grey - ground) / contrast).astype(np.float32))
    return np.asarray(ink.resize((width, HEIGHT), Image.Resampling.BILINEAR, source)).clip(-1, 1)


def main_axis(colours: NDArray[np.float32]) -> NDArray[np.float32]:
    """The direction in which the colours differ most, so that red on green is as strong as black on white."""
    centred = colours - colours.mean(1, keepdims=True)
    spread = (centred @ centred.T).astype(np.float64) + np.eye(3)
    axis = spread[int(spread.diagonal().argmax())]
    for _ in range(AXIS_ROUNDS):
        axis = spread @ (axis / np.linalg.norm(axis))
    return (axis / np.linalg.norm(axis)).astype(np.float32)


def sample_of(screen: NDArray[np.uint8], box: Box, words: list[Word]) -> Sample | None:
    """None if the words have a character that the network lacks, or more than it has steps for."""
    classes = spell(" ".join(word.text for word in words if word.text not in UNSPELT))
    if classes is None or box.bottom - box.top < 3 or box.right <= box.left:
        return None
    picture = np.round(picture_of(screen, box) * ZERO_LEVEL).astype(np.int8)
    repeats = sum(one == other for one, other in zip(classes, classes[1:], strict=False))
    if len(classes) + repeats > picture.shape[1] // STEP:
        return None
    scale = scale_of(box)
    spans = [
        (MARGIN + (word.left - box.left) * scale, MARGIN + (word.right - box.left) * scale, word.marks)
        for word in words
    ]
    return Sample(picture, classes, spans)


def write_shard(path: Path, samples: list[Sample]) -> None:
    partial = path.with_suffix(".partial")
    partial.write_bytes(pickle.dumps([(sample.picture, sample.classes, sample.spans) for sample in samples]))
    partial.rename(path)


def read_shard(path: Path) -> list[Sample]:
    return [Sample(*fields) for fields in pickle.loads(path.read_bytes())]
