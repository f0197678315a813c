"""Sets a random line: words, icons and other scripts, in runs that each have a colour of their own."""

import random
from dataclasses import dataclass, field

import numpy as np

from .alphabet import FOREIGN, ICON
from .fonts import SYMBOL_ICONS, Font, any_bitmap_font, any_font, any_icon, fallback_for
from .pen import SAMPLES, UNHINTED, Glyph, Pen, Pixels, Rendering
from .sample import Box, Word
from .texts import any_text, foreign_words

PAD_EMS = 1.6  # Around the line, for what stands beside it.
HEIGHT_EMS = 4.6
BASELINE_EMS = 2.6
VISIBLE = 0.2  # Of full coverage. The line finders see no weaker pixel.
LIGATURES = {"ffi": "\ufb03", "ff": "\ufb00", "fi": "\ufb01", "fl": "\ufb02"}
BITMAP_SHARE = 0.025
CLOSE_ICON_SHARE = 0.3
KERNED = "TYVWFPГТУ"  # A low letter is tucked under these.
TUCKED = "aceorsuyаеоруи.,"
SIZES = {
    8: 0.4,
    9: 2,
    10: 5,
    11: 11,
    12: 14,
    13: 17,
    14: 13,
    15: 7,
    16: 7,
    18: 3,
    20: 2,
    22: 3,
    24: 4,
    26: 5,
    28: 3,
    36: 1,
}


class Style:
    """What several lines share, so that their glyphs are drawn once."""

    def __init__(self) -> None:
        self.font = any_font()
        self.rendering = Rendering.any()
        self.size: float = random.choices(list(SIZES), list(SIZES.values()))[0]
        if self.rendering.hinting == UNHINTED:
            self.size += random.uniform(-0.4, 0.5)
        self.is_on_grid = self.rendering.hinting != UNHINTED and random.random() < 0.6
        self.tracking = random.choices((0, random.uniform(-0.04, 0.04), random.uniform(0.04, 0.11)), (60, 34, 6))[0]
        self.has_ligatures = random.random() < 0.5
        self.other_font = any_font(self.font.family)
        if random.random() < BITMAP_SHARE:
            self.font, self.size = any_bitmap_font()
            self.other_font = self.font
            self.is_on_grid = True
            self.tracking = 0
        self.pens: dict[tuple[Font, float], Pen] = {}

    def pen(self, font: Font, scale: float = 1) -> Pen:
        return self.pens.setdefault((font, scale), Pen(font.path, self.size * scale, self.rendering))


@dataclass
class Run:
    """Glyphs in one colour. Each is listed with the sample at which it starts."""

    glyphs: list[tuple[int, Glyph]] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    is_text: bool = True


class Line:
    def __init__(self, style: Style) -> None:
        self.style = style
        self.runs: list[Run] = []
        self.baseline = round(BASELINE_EMS * style.size)
        self.height = round(HEIGHT_EMS * style.size)
        self.x = SAMPLES * PAD_EMS * style.size + random.uniform(0, SAMPLES)

    @property
    def width(self) -> int:
        return round(self.x / SAMPLES + PAD_EMS * self.style.size)

    def skip(self, ems: float) -> None:
        self.x += SAMPLES * ems * self.style.size

    def add_text(self, font: Font, scale: float = 1) -> None:
        text = any_text()
        while not font.has("".join(filter(str.isalnum, text))):
            # The text stays, so that Greek is no rarer for being in few fonts.
            font = any_font()
            if random.random() < 0.05:
                text = any_text()
        pen = self.style.pen(font, scale)
        space = pen.glyphs_of(" ")[0].advance * random.uniform(0.95, 1.25)
        run = Run()
        for index, word in enumerate(text.split()):
            self.x += space + SAMPLES * 2 * max(0, self.style.tracking) * pen.size if index else 0
            glyphs: list[Glyph] = []
            for sign in with_ligatures(word, font) if self.style.has_ligatures else word:
                own = font if font.has(sign) else fallback_for(sign)
                glyphs += self.style.pen(own or font, scale).glyphs_of(sign)
            self.place(run, word, glyphs)
        self.runs.append(run)

    def add_foreign(self) -> None:
        text = foreign_words()
        font = fallback_for(text)
        if not text or not font:
            return self.add_icon()
        run = Run()
        self.place(run, FOREIGN, self.style.pen(font).glyphs_of(text))
        self.runs.append(run)

    def add_icon(self) -> None:
        icon = any_icon()
        size = self.style.size * random.choice((random.uniform(0.85, 1.3), random.uniform(0.85, 1.9)))
        (glyph,) = Pen(icon.path, size, Rendering(UNHINTED, 1, 0, 0)).glyphs_of(icon.character)
        top = round(len(glyph.coverage) / 2 + self.style.size * random.uniform(0.25, 0.45))
        run = Run(is_text=False)
        centred = Glyph(glyph.coverage, 0, top, glyph.coverage.shape[1])
        self.place(run, SYMBOL_ICONS.get(icon.name, ICON), [centred])
        self.runs.append(run)

    def place(self, run: Run, text: str, glyphs: list[Glyph]) -> None:
        edges: list[int] = []
        for glyph in glyphs:
            if self.style.is_on_grid:
                self.x = SAMPLES * round(self.x / SAMPLES)
            start = round(self.x) + glyph.left
            run.glyphs.append((start, glyph))
            edges += [start, start + glyph.coverage.shape[1]]
            kerning = -random.uniform(0, 0.07) if random.random() < 0.08 else 0
            if len(edges) == 2 and text[0] in KERNED and text[1:2] in TUCKED and random.random() < 0.6:
                kerning = -random.uniform(0.04, 0.17)
            self.x += glyph.advance + SAMPLES * (self.style.tracking + kerning) * self.style.size
        run.words.append(Word(text, min(edges) / SAMPLES, max(edges) / SAMPLES))

    def coverage_of(self, run: Run) -> Pixels:
        """By row, pixel and sample."""
        coverage = np.zeros((self.height, SAMPLES * self.width), np.float32)
        for start, glyph in run.glyphs:
            top = max(0, self.baseline - glyph.top)
            part = coverage[top : top + len(glyph.coverage), max(0, start) : start + glyph.coverage.shape[1]]
            part += glyph.coverage[: part.shape[0], : part.shape[1]]
        return np.minimum(coverage, 1).reshape(self.height, self.width, SAMPLES)


def with_ligatures(word: str, font: Font) -> str:
    for letters, ligature in LIGATURES.items():
        word = word.replace(letters, ligature) if font.has(ligature) and not font.is_fixed_pitch else word
    return word


def any_line(style: Style) -> Line:
    line = Line(style)
    shapes = {"T": 56, "TT": 15, "IT": 10, "TI": 4, "ITI": 1, "TIT": 3, "I": 4, "II": 0.7, "III": 0.3}
    shapes |= {"F": 5, "FT": 1.5, "TF": 1, "IF": 0.5, "TTT": 1}
    for index, kind in enumerate(random.choices(list(shapes), list(shapes.values()))[0]):
        if index and not line.runs[-1].is_text and random.random() < CLOSE_ICON_SHARE:
            line.skip(random.uniform(0.1, 0.3))
        elif index:
            line.skip(random.uniform(0.6 if style.font.is_fixed_pitch else 0.3, 0.8))
        if kind == "I":
            line.add_icon()
        elif kind == "F":
            line.add_foreign()
        elif index and random.random() < 0.25:
            line.add_text(style.other_font, random.choice((1, 1, 0.85)))
        else:
            line.add_text(style.font)
    return line


def ink_box(coverage: Pixels) -> Box | None:
    visible = coverage > VISIBLE
    rows = np.flatnonzero(visible.any(1))
    columns = np.flatnonzero(visible.any(0))
    return Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1) if len(rows) else None
