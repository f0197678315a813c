"""python -m reader.draw_lines FOLDER FIRST COUNT draws that many shards with FreeType. A shard's number is its seed."""

import random
import sys
from pathlib import Path

import numpy as np

from .clutter import any_clutter
from .paint import chance, paint
from .sample import Sample, write_shard
from .typeset import Style, any_line

SHARD_LINES = 10_000
LINES_PER_STYLE = 10
CLUTTER_SHARE = 0.5  # Of the styles, which are followed by some pieces that are no text.
MAX_WIDTH = 560  # A longer line teaches nothing more, and takes more time.


def draw(seed: int, count: int) -> list[Sample]:
    random.seed(seed)
    np.random.seed(seed)
    samples: list[Sample] = []
    while len(samples) < count:
        style = Style()
        lines = [any_line(style) for _ in range(LINES_PER_STYLE)]
        painted = (paint(line, lines[index - 1]) for index, line in enumerate(lines))
        samples += [sample for sample in painted if sample and sample.picture.shape[1] <= MAX_WIDTH]
        samples += any_clutter() if chance(CLUTTER_SHARE) else []
    return samples[:count]


def main(folder: Path, first: int, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first, first + count):
        path = folder / f"freetype-{seed}.shard"
        if not path.exists():
            write_shard(path, draw(seed, SHARD_LINES))
            print(f"Wrote {path}.", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
