"""Paints a line as screens do: in any colours, among borders and neighbours, with selections, carets and underlines."""

import io
import random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter

from .alphabet import FOREIGN, ICON, ILLEGIBLE
from .pen import Pixels
from .sample import Box, Sample, Word, sample_of
from .typeset import Line, Run, ink_box

LUMA = np.array((0.3, 0.59, 0.11), np.float32)
# Of the lines.
OUTLINE_SHARE = 0.025
RULE_SHARE = 0.02
TITLE_SHARE = 0.025
EPSILON = 1e-9  # NumPy is slow to raise a zero to a power.


def chance(share: float) -> bool:
    return random.random() < share


def any_colour() -> Pixels:
    if chance(0.35):
        return np.array([random.uniform(0, 255) for _ in range(3)], np.float32)
    grey = random.choice((255, random.uniform(215, 255), random.uniform(0, 70), random.uniform(0, 255)))
    return np.full(3, grey, np.float32)


def colour_on(ground: Pixels, least: float = 70) -> Pixels:
    while True:
        colour = any_colour()
        if abs(float((colour - ground) @ LUMA)) >= least:
            return colour


def blend(ground: Pixels, colour: Pixels, share: float) -> Pixels:
    return (ground + (colour - ground) * share).astype(np.float32)


class Canvas:
    def __init__(self, line: Line) -> None:
        self.line = line
        self.size = line.style.size
        self.stroke = max(1, round(self.size / random.uniform(12, 20)))
        self.ground = any_colour()
        self.colour = colour_on(self.ground)
        self.is_faint = chance(0.08)
        if self.is_faint:
            self.colour = blend(self.ground, self.colour, random.uniform(0.1, 0.4))
        self.planes = np.empty((3, line.height, line.width), np.float32)
        self.planes[:] = self.ground[:, None, None]
        self.pixels = self.planes.transpose(1, 2, 0)
        # All that a line finder would put in the line's box.
        self.ink = np.zeros((line.height, line.width), np.float32)
        self.smoothing = random.choices(("grey", "subpixel", "none"), (72, 27, 1 if self.size >= 12 else 0))[0]
        self.gamma = random.uniform(0.6, 1.35)

    def draw(self, coverage: Pixels, colour: Pixels) -> Pixels:
        """Returns the coverage of whole pixels."""
        grey = (coverage[..., 0] + coverage[..., 1] + coverage[..., 2]) / 3
        rows = np.flatnonzero(grey.any(1))
        band = slice(rows[0], rows[-1] + 1) if len(rows) else slice(0, 1)
        alpha = grey[band]
        if self.smoothing == "subpixel":
            flat = coverage[band].reshape(len(alpha), -1)
            filtered = (flat + np.roll(flat, 1, 1) + np.roll(flat, -1, 1)) / 3
            alpha = filtered.reshape(*alpha.shape, 3).transpose(2, 0, 1).copy()
        elif self.smoothing == "none":
            alpha = (alpha > 0.42).astype(np.float32)
        self.planes[:, band] += (colour[:, None, None] - self.planes[:, band]) * (alpha + EPSILON) ** self.gamma
        return grey

    def fill(self, box: Box, colour: Pixels, is_ink: bool = False, dash: int = 1) -> None:
        place = (slice(max(0, box.top), max(0, box.bottom)), slice(max(0, box.left), max(0, box.right), dash))
        self.pixels[place] = colour
        if is_ink:
            self.ink[place] = 1

    def add_texture(self) -> None:
        """A gradient, or wallpaper behind a translucent panel."""
        cells = (random.randint(1, 4), random.randint(2, 12))
        spread = abs(float((self.colour - self.ground) @ LUMA)) * random.uniform(0.05, 0.35)
        coarse = (self.ground + np.random.normal(0, spread, (*cells, 3))).clip(0, 255).astype(np.uint8)
        size = (self.line.width, self.line.height)
        self.pixels[:] = np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BILINEAR))

    def add_patches(self) -> None:
        """A logo or a picture behind the text."""
        image = Image.new("RGB", (self.line.width, self.line.height), tuple(int(level) for level in self.ground))
        side = float((self.ground - self.colour) @ LUMA) > 0
        for _ in range(self.line.width // 12):
            colour = colour_on(self.colour, 60)
            x = random.uniform(-20, self.line.width)
            y = random.uniform(-20, self.line.height)
            place = (x, y, x + self.size * random.uniform(0.5, 3), y + self.size * random.uniform(0.5, 3))
            if (float((colour - self.colour) @ LUMA) > 0) == side:
                ImageDraw.Draw(image).ellipse(place, tuple(int(level) for level in colour))
        self.pixels[:] = np.asarray(image.filter(ImageFilter.GaussianBlur(0.6)))

    def add_run(self, run: Run, is_first: bool) -> None:
        colour = self.colour
        if (not is_first or not run.is_text) and chance(0.45):
            colour = colour_on(self.ground) if chance(0.5) else blend(self.ground, colour, random.uniform(0.35, 0.8))
        coverage = self.line.coverage_of(run)
        first = random.randrange(len(run.words)) if chance(0.3) else 0
        marked = run.words[first:]
        left = int(marked[0].left)
        right = int(marked[-1].right + 0.9)
        baseline = self.line.baseline
        if chance(0.02):
            self.draw(np.roll(coverage, (1, random.randint(0, 1)), (0, 1)), blend(self.ground, any_colour(), 0.5))
        if not run.is_text and chance(0.3):
            self.add_plate(coverage)
        grey = self.draw(coverage, colour)
        self.ink = np.maximum(self.ink, grey)
        if not run.is_text:
            return
        if chance(0.06):
            self.add_selection(coverage, left, right)
        if chance(0.2 if len(marked) > 1 else 0.07):
            top = baseline + random.randint(0 if chance(0.15) else 1, max(1, round(self.size * 0.22)))
            under = colour if chance(0.7) else colour_on(self.ground, 30)
            before = self.planes.copy()
            self.fill(Box(left, top, right, top + self.stroke), under, chance(0.85), random.choice((1, 1, 1, 2)))
            if chance(0.5):
                # Browsers break the line around descenders.
                crossed = np.convolve(grey[top : top + self.stroke].sum(0), np.ones(2 * self.stroke + 1), "same") > 0.3
                self.planes[:, :, crossed] = before[:, :, crossed]
        elif chance(0.025):
            # The access key of a menu.
            start = random.choice((left, random.randint(left, right)))
            end = min(right, start + round(self.size * 0.55))
            self.fill(Box(start, baseline + 1, end, baseline + 1 + self.stroke), colour, True)
        elif chance(0.055) and right - left > self.size * 0.8:
            top = round(baseline - self.size * random.uniform(0.24, 0.4) - self.stroke / 2)
            through = colour if chance(0.85) else colour_on(self.ground)
            self.fill(Box(left - random.randint(0, 1), top, right + 1, top + self.stroke), through, True)
            for word in marked:
                word.is_struck = True

    def add_plate(self, coverage: Pixels) -> None:
        """The icons of older toolkits are filled and shaded."""
        box = ink_box(coverage[..., 1])
        if box:
            self.fill(box, blend(self.ground, colour_on(self.ground, 20), random.uniform(0.2, 0.8)), True)
            self.draw(np.roll(coverage, (1, 1), (0, 1)) * np.float32(0.6), any_colour())

    def add_selection(self, coverage: Pixels, left: int, right: int) -> None:
        """A selection, which can begin inside a word, or a badge."""
        pad = random.choice((0, 1, round(self.size * 0.25)))
        top = round(self.line.baseline - self.size * random.uniform(0.85, 1.1))
        bottom = round(self.line.baseline + self.size * random.uniform(0.25, 0.4))
        box = Box(random.randint(left, right) if chance(0.2) else left - pad, top, right + pad, bottom)
        ground = colour_on(self.ground, 15)
        self.fill(box, ground, chance(0.6))
        inside = np.zeros_like(coverage)
        inside[:, box.left : box.right] = coverage[:, box.left : box.right]
        self.draw(inside, self.colour if abs(float((self.colour - ground) @ LUMA)) > 90 else colour_on(ground, 90))

    def add_caret(self) -> None:
        words = [word for run in self.line.runs for word in run.words]
        x = round(words[-1].right + random.uniform(-0.3, 1.8)) if chance(0.75) else round(words[0].left - 1.2)
        top = round(self.line.baseline - self.size * random.uniform(0.9, 1.12))
        bottom = round(self.line.baseline + self.size * random.uniform(0.2, 0.36))
        colour = self.colour if chance(0.7) else colour_on(self.ground)
        self.fill(Box(x, top, x + random.choice((1, self.stroke, 2)), bottom), colour, chance(0.8))

    def add_borders(self, box: Box) -> None:
        """Those of a field, a button or a cell. Beyond each, the ground may be another."""
        colour = blend(self.ground, colour_on(self.ground, 20), random.uniform(0.2, 1))
        thickness = random.choice((self.stroke, self.stroke, self.line.height))
        gaps = [round(random.uniform(0.02, 0.6) * self.size) + 1 for _ in range(4)]
        inner = Box(box.left - gaps[0], box.top - gaps[1], box.right + gaps[2], box.bottom + gaps[3])
        sides = (
            Box(0, inner.top - thickness, self.line.width, inner.top),
            Box(0, inner.bottom, self.line.width, inner.bottom + thickness),
            Box(inner.left - thickness, 0, inner.left, self.line.height),
            Box(inner.right, 0, inner.right + thickness, self.line.height),
        )
        for side in sides:
            if chance(0.65):
                self.fill(side, colour)

    def add_outline(self) -> None:
        """That of a field or a button around the last run, which a finder has taken into the line."""
        gap = random.uniform(0.1, 0.3) * self.size + 1
        left = round(self.line.runs[-1].words[0].left - gap)
        right = self.line.width - round(self.size * 1.2)
        top = round(self.line.baseline - self.size * random.uniform(0.95, 1.25))
        bottom = round(self.line.baseline + self.size * random.uniform(0.3, 0.55))
        colour = blend(self.ground, self.colour, random.choice((random.uniform(0.08, 0.3), random.uniform(0.3, 1))))
        if chance(0.5):
            inside = self.pixels[top:bottom, max(0, left) : right]
            inside[:] = (inside + random.uniform(-14, 14)).clip(0, 255)
        for side in (
            Box(left, top, right, top + 1),
            Box(left, bottom - 1, right, bottom),
            Box(left - 1, top, left, bottom),
            Box(right, top, right + 1, bottom),
        ):
            self.fill(side, colour, True)

    def add_rule(self) -> None:
        """A line under or over the text that is much longer than it, and so no underscore."""
        ems = random.uniform(0.08, 0.45) if chance(0.8) else -random.uniform(0.85, 1.1)
        top = round(self.line.baseline + self.size * ems)
        left = random.choice((0, round(self.line.runs[0].words[0].left)))
        colour = blend(self.ground, self.colour, random.choice((random.uniform(0.08, 0.3), random.uniform(0.3, 1))))
        self.fill(Box(left, top, self.line.width, top + random.choice((1, self.stroke))), colour, True)

    def add_title_bar(self) -> None:
        """Pale letters with a hard shadow, on a ground that gets darker downwards."""
        self.ground = np.array([random.uniform(60, 200) for _ in range(3)], np.float32)
        self.colour = np.full(3, random.uniform(235, 255), np.float32)
        ems = (np.arange(self.line.height, dtype=np.float32) - self.line.baseline) / self.size
        self.planes[:] = self.ground[:, None, None] - random.uniform(0, 22) * ems.clip(-1.5, 1)[:, None]
        shadow = blend(self.ground, np.zeros(3, np.float32), random.uniform(0.2, 0.7))
        for run in self.line.runs:
            self.draw(np.roll(self.line.coverage_of(run), (1, random.choice((0, 1, 1))), (0, 1)), shadow)

    def add_neighbour(self, other: Line, ems: float) -> Pixels:
        coverage = np.zeros((self.line.height, self.line.width, 3), np.float32)
        width = min(other.width, self.line.width)
        coverage[:, :width] = other.coverage_of(other.runs[0])[:, :width]
        return self.draw(np.roll(coverage, round(ems * self.size), 0), self.colour)

    def screen(self, blur: float = 0) -> NDArray[np.uint8]:
        image = Image.merge("RGB", [Image.fromarray(plane) for plane in (self.planes + 0.5).astype(np.uint8)])
        if blur:
            image = image.filter(ImageFilter.GaussianBlur(blur))
        elif chance(0.012) and self.size >= 13:
            # Text that is out of focus can still be the twin of a target.
            image = image.filter(ImageFilter.GaussianBlur(self.size * random.uniform(0.05, 0.095)))
            image = ImageEnhance.Contrast(image).enhance(random.uniform(1, 3))
        elif chance(0.08) and self.size >= 11:
            # A screen that is scaled on its way.
            image = image.filter(ImageFilter.GaussianBlur(self.size * random.uniform(0.02, 0.045)))
        if chance(0.03) and not self.is_faint:
            file = io.BytesIO()
            image.save(file, "JPEG", quality=random.randint(55, 92))
            image = Image.open(file)
        return np.asarray(image)


def loosened(box: Box, size: float) -> Box:
    """As a finder would give it: mostly a pixel beyond the ink, and sometimes much taller."""

    def slack() -> int:
        return random.choices((0, 1, 2, round(random.uniform(0, 0.45) * size)), (38, 48, 8, 6))[0]

    return Box(box.left - slack(), box.top - slack(), box.right + slack(), box.bottom + slack())


def joined(words: list[Word]) -> list[Word]:
    """Icons in a row are one class, and so are foreign words."""
    kept: list[Word] = []
    for word in words:
        if kept and word.text in (ICON, FOREIGN) and kept[-1].text == word.text:
            kept[-1].right = word.right
        else:
            kept.append(word)
    return kept


def paint(line: Line, neighbour: Line) -> Sample | None:
    has_outline = chance(OUTLINE_SHARE)
    has_rule = not has_outline and chance(RULE_SHARE)
    if has_outline or has_rule:
        line.skip(random.choice((0, random.uniform(0, 9))))
    canvas = Canvas(line)
    # The window manager of Deskhand's Linux desktop draws its titles so.
    is_like_title = line.style.font.family == "arimo" and 10 <= line.style.size <= 12
    if chance(0.5 if is_like_title else TITLE_SHARE):
        canvas.add_title_bar()
    elif chance(0.07):
        canvas.add_texture()
    elif chance(0.04):
        canvas.add_patches()
    for index, run in enumerate(line.runs):
        canvas.add_run(run, index == 0)
    if line.runs[-1].is_text and chance(0.07):
        canvas.add_caret()
    if has_outline:
        canvas.add_outline()
    if has_rule:
        canvas.add_rule()
    box = ink_box(canvas.ink)
    if not box:
        return None
    words = joined([word for run in line.runs for word in run.words])
    is_long = not (has_outline or has_rule) and sum(len(word.text) for word in words) >= 4
    if is_long and chance(0.05):
        return illegible(canvas, neighbour)
    if is_long and chance(0.035):
        return cut(canvas, box, words)
    if chance(0.3):
        canvas.add_borders(box)
    elif chance(0.3):
        canvas.add_neighbour(neighbour, random.choice((-1, 1)) * random.uniform(1.15, 1.5))
    return sample_of(canvas.screen(), loosened(box, canvas.size), words)


def cut(canvas: Canvas, box: Box, words: list[Word]) -> Sample | None:
    """At the edge of a pane. Text that has lost a little is read, and text that has lost half is out of view."""
    is_slight = chance(0.55)
    is_top_hidden = chance(0.4)
    slight = random.uniform(0.58, 0.7) if is_top_hidden else random.uniform(-0.02, 0.12)
    half = random.uniform(0.15, 0.32) if is_top_hidden else random.uniform(0.36, 0.55)
    edge = round(canvas.line.baseline - canvas.size * (slight if is_slight else half))
    hidden = (
        Box(0, 0, canvas.line.width, edge) if is_top_hidden else Box(0, edge, canvas.line.width, canvas.line.height)
    )
    canvas.fill(hidden, canvas.ground if chance(0.5) else any_colour())
    canvas.ink[hidden.top : hidden.bottom] = 0
    rest = ink_box(canvas.ink)
    shown = words if is_slight else [Word(ICON, box.left, box.right)]
    return sample_of(canvas.screen(), loosened(rest, canvas.size), shown) if rest else None


def illegible(canvas: Canvas, neighbour: Line) -> Sample | None:
    fault = random.choice(("blurred", "overprinted", "overprinted", "two lines", "two lines", "two lines"))
    blur = canvas.size * random.uniform(0.15, 0.21) if fault == "blurred" else 0
    box = ink_box(canvas.ink)
    if box and fault != "blurred":
        ems = random.uniform(0.95, 1.4) if fault == "two lines" else random.uniform(-0.3, 0.3)
        other = canvas.add_neighbour(neighbour, ems)
        other_box = ink_box(other)
        if not other_box or other_box.right < 0.7 * box.right:
            return None
        canvas.ink = np.maximum(canvas.ink, other)
        box = ink_box(canvas.ink)
    if not box:
        return None
    return sample_of(canvas.screen(blur), loosened(box, canvas.size), [Word(ILLEGIBLE, box.left, box.right)])
