"""What a line finder takes for a line although it is no text: corners, bars, pieces of icons and of photographs."""

import random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from .alphabet import ICON
from .fonts import any_icon
from .paint import any_colour, blend, chance, colour_on
from .pen import UNHINTED, Pen, Pixels, Rendering
from .sample import Box, Sample, Word, sample_of

WIDTH = 200
HEIGHT = 80
FINENESS = 2  # Shapes are drawn this much larger, and smoothed by reducing them.
MIN_HEIGHT = 6  # Of a line that a finder gives.
MIN_CONTRAST = 8


def rgb(colour: Pixels) -> tuple[int, ...]:
    return tuple(int(level) for level in colour)


def shapes(ground: Pixels) -> NDArray[np.uint8]:
    """Outlines, plates, tracks and graphs."""
    image = Image.new("RGB", (FINENESS * WIDTH, FINENESS * HEIGHT), rgb(ground))
    draw = ImageDraw.Draw(image)
    for _ in range(random.randint(1, 5)):
        colour = rgb(blend(ground, colour_on(ground, 20), random.uniform(0.2, 1)))
        stroke = FINENESS * random.choice((1, 1, 2, 3))
        width = FINENESS * random.choice((random.randint(14, 30), random.randint(30, 180)))
        height = FINENESS * random.randint(4, 50)
        x = FINENESS * random.randint(10, 110)
        y = FINENESS * random.randint(10, 40)
        if chance(0.15):
            steps = range(x, x + width + 20, random.randint(5, 20))
            draw.line([(step, y + random.uniform(0, height)) for step in steps], colour, stroke)
            continue
        fill = rgb(any_colour()) if chance(0.4) else None
        radius = random.choice((0, 4, 8, 14, height / 2))
        for copy in range(random.choice((1, 1, 1, 4))):
            left = x + copy * (width + 4 * stroke)
            draw.rounded_rectangle((left, y, left + width, y + height), radius, fill, colour, stroke)
    return np.asarray(image.reduce(FINENESS))


def bars(ground: Pixels) -> NDArray[np.uint8]:
    """The lines of a menu icon, placeholders, gradients and soft shadows."""
    image = Image.new("RGB", (WIDTH, HEIGHT), rgb(ground))
    colour = rgb(blend(ground, colour_on(ground, 30), random.uniform(0.3, 1)))
    height = random.randint(3, 18)
    for top in range(15, HEIGHT - 15, height + random.randint(3, 30)):
        place = (20, top, 20 + random.randint(2 * height, 160), top + height)
        ImageDraw.Draw(image).rounded_rectangle(place, random.choice((0, 2, height / 2)), colour)
    return np.asarray(image.filter(ImageFilter.GaussianBlur(random.choice((0, 0.4, 0.7, random.uniform(1, 12))))))


def icons(ground: Pixels) -> NDArray[np.uint8]:
    """A row of icons of several colours, some on plates and some laid over each other."""
    image = Image.new("RGB", (WIDTH, HEIGHT), rgb(ground))
    size = random.choice((14, 16, 20, 24, 32, 48, 56))
    for x in range(20, WIDTH - size, size + random.randint(3, 24)):
        plate = any_colour() if chance(0.3) else ground
        ImageDraw.Draw(image).rounded_rectangle((x - 2, 18, x + size + 1, 21 + size), size // 4, rgb(plate))
        for _ in range(random.choice((1, 1, 2, 3))):
            icon = any_icon(is_symbol_allowed=False)
            (glyph,) = Pen(icon.path, size, Rendering(UNHINTED, 1 / 3, 0, 0)).glyphs_of(icon.character)
            if glyph.coverage.size:
                mask = Image.fromarray((255 * glyph.coverage).astype(np.uint8))
                image.paste(rgb(colour_on(plate, 40)), (x, 20), mask)
    return np.asarray(image)


def photograph(ground: Pixels) -> NDArray[np.uint8]:
    """Noise at several scales, with hard edges where it is cut into patches."""
    pixels = np.zeros((HEIGHT, WIDTH, 3), np.float32) + ground
    for cell in random.sample((2, 4, 8, 16, 32, 64), random.randint(1, 3)):
        coarse = np.random.normal(0, 1, (HEIGHT // cell + 2, WIDTH // cell + 2)).astype(np.float32)
        layer = np.asarray(Image.fromarray(coarse).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))
        layer = np.tanh(6 * layer) if cell > 4 and chance(0.4) else layer
        pixels += layer[..., None] * (any_colour() + 60) * random.uniform(0.02, 0.2)
    return pixels.clip(0, 255).astype(np.uint8)


def around_edges(edges: NDArray[np.intp], box: Box) -> Box:
    """Finders fit a box to what it holds."""
    inside = edges[((edges >= (box.top, box.left)) & (edges < (box.bottom, box.right))).all(1)]
    top, left = (int(place) for place in inside.min(0))
    bottom, right = (int(place) + 1 for place in inside.max(0))
    return Box(left, top, right, max(bottom, top + MIN_HEIGHT))


def any_clutter() -> list[Sample]:
    """Random pieces of one picture."""
    (make,) = random.choices((shapes, bars, icons, photograph), (3, 3, 4, 2))
    screen = make(any_colour())
    levels = screen.astype(np.int16).sum(2) // 3
    edges = np.argwhere(np.abs(levels[1:, 1:] - levels[:-1, :-1]) > MIN_CONTRAST)
    samples: list[Sample | None] = []
    for _ in range(4 if len(edges) else 0):
        y, x = (int(place) for place in edges[random.randrange(len(edges))])
        height = random.choice((random.randint(MIN_HEIGHT, 12), random.randint(MIN_HEIGHT, 56)))
        width = round(height * random.choice((random.uniform(0.5, 2), random.uniform(1, 7))))
        left = max(0, x - random.randrange(width))
        top = max(0, y - random.randrange(height))
        box = Box(left, top, min(WIDTH, left + width), min(HEIGHT, top + height))
        box = around_edges(edges, box) if chance(0.6) else box
        samples.append(sample_of(screen, box, [Word(ICON, box.left, box.right)]))
    return [sample for sample in samples if sample]
