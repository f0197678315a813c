"""python -m reader.cut_lines SCREENS SHARD labels the lines that Deskhand has found on saved screens, by their DOM."""

import json
import sys
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .alphabet import FOREIGN, ICON, ILLEGIBLE
from .draw_lines import MAX_WIDTH
from .paint import joined
from .sample import Box, Sample, Word, sample_of, write_shard
from .texts import FOREIGN_SCRIPTS

# Shares of a character's height in the DOM, which is that of its font.
CORE = (0.42, 0.72)  # Between these, from the top, every letter has ink.
SPACE = 0.16
OVERHANG = 0.35  # A line that reaches further than its characters holds something that the DOM does not list.
MIN_STEP = 0.5  # Between two rows.


@dataclass
class Character:
    text: str
    is_struck: bool
    follows_space: bool
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def at(self, share: float) -> float:
        return self.top + share * self.height


def words_of(characters: list[Character]) -> list[Word]:
    words: list[Word] = []
    for each in characters:
        text = FOREIGN if unicodedata.name(each.text[0], "").startswith(FOREIGN_SCRIPTS) else each.text
        last = words[-1] if words else None
        is_apart = each.follows_space or not last or each.left - last.right > SPACE * each.height
        if not last or is_apart or {text, last.text} & {ICON, FOREIGN}:
            words.append(Word(text, each.left, each.right, each.is_struck))
        else:
            last.text += text
            last.right = each.right
    return joined(words)


def labelled(screen: NDArray[np.uint8], box: Box, every: list[Character], is_complete: bool) -> Sample | None:
    """None where the DOM leaves open what the box shows."""
    across = [each for each in every if each.at(CORE[1]) > box.top and each.at(CORE[0]) < box.bottom]
    inside = [each for each in across if box.left - 1 <= (each.left + each.right) / 2 <= box.right + 1]
    inside.sort(key=lambda each: each.left)
    if not inside:
        touches = any(each.right > box.left and each.left < box.right for each in across)
        return sample_of(screen, box, [Word(ICON, box.left, box.right)]) if is_complete and not touches else None
    letters = [each for each in inside if each.text.isalnum()]
    if any(each.at(CORE[0]) < box.top or each.at(CORE[1]) > box.bottom for each in letters):
        return None
    if letters and max(each.top for each in letters) - min(each.top for each in letters) > MIN_STEP * letters[0].height:
        return sample_of(screen, box, [Word(ILLEGIBLE, box.left, box.right)])
    reach = OVERHANG * inside[0].height
    if not is_complete and (inside[0].left - box.left > reach or box.right - inside[-1].right > reach):
        return None
    return sample_of(screen, box, words_of(inside))


def samples_of(path: Path) -> list[Sample]:
    truth = json.loads(path.read_text(encoding="utf-8"))
    screen = np.asarray(Image.open(path.with_suffix(".png")).convert("RGB"))
    every = [Character(own["text"], own["isStruck"], own["followsSpace"], *own["box"]) for own in truth["characters"]]
    middles = np.array([each.at(sum(CORE) / 2) for each in every])
    samples: list[Sample] = []
    for line in truth["lines"]:
        box = Box(line["x"], line["y"], line["x"] + line["width"], line["y"] + line["height"])
        near = [every[index] for index in np.flatnonzero((middles > box.top - 20) & (middles < box.bottom + 20))]
        sample = labelled(screen, box, near, truth["isComplete"])
        if sample and sample.picture.shape[1] <= 2 * MAX_WIDTH:
            samples.append(sample)
    return samples


def main(screens: Path, shard: Path) -> None:
    # An app has the same menu on each of its pages.
    unique = {each.picture.tobytes(): each for path in sorted(screens.glob("*.json")) for each in samples_of(path)}
    write_shard(shard, list(unique.values()))
    print(f"Wrote {len(unique)} lines to {shard}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
