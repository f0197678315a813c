"""Glyphs as FreeType draws them, three samples to a pixel across."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import freetype
import numpy as np
from numpy.typing import NDArray

from .fonts import face_of

SAMPLES = 3
FLAGS = freetype.FT_LOAD_FLAGS
UNHINTED = FLAGS["FT_LOAD_NO_HINTING"]
HINTINGS = (UNHINTED, freetype.FT_LOAD_TARGETS["FT_LOAD_TARGET_LIGHT"], 0, FLAGS["FT_LOAD_FORCE_AUTOHINT"])
HINTING_SHARES = (45, 35, 12, 8)  # macOS does not hint, and Linux mostly hints lightly.
FIXED_ONE = 0x10000
UNITS_PER_PX = 64

Pixels: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True)
class Rendering:
    hinting: int
    stretch: float
    slant: float
    # Of the size. macOS thickens every stroke.
    thickening: float

    @staticmethod
    def any() -> "Rendering":
        (hinting,) = random.choices(HINTINGS, HINTING_SHARES)
        return Rendering(
            hinting,
            stretch=random.uniform(0.88, 1.1) if random.random() < 0.4 else 1,
            slant=0.2 if random.random() < 0.015 else 0,
            thickening=random.uniform(0.005, 0.03) if hinting == UNHINTED and random.random() < 0.4 else 0,
        )


@dataclass(frozen=True)
class Glyph:
    coverage: Pixels
    left: int  # In samples, as the advance is.
    top: int  # In pixels above the baseline.
    advance: float


def bitmap_glyph(face: freetype.Face, sign: str) -> Glyph:
    face.select_size(0)
    face.load_char(sign)
    slot = face.glyph
    rows = np.array(slot.bitmap.buffer, np.uint8).reshape(slot.bitmap.rows, slot.bitmap.pitch)
    coverage = np.unpackbits(rows, 1)[:, : slot.bitmap.width].repeat(SAMPLES, 1).astype(np.float32)
    return Glyph(coverage, SAMPLES * slot.bitmap_left, slot.bitmap_top, SAMPLES * slot.advance.x / UNITS_PER_PX)


class Pen:
    """One font at one size."""

    def __init__(self, path: Path, size: float, rendering: Rendering) -> None:
        self.path = path
        self.size = size
        self.rendering = rendering
        self.glyphs: dict[str, Glyph] = {}

    def glyphs_of(self, text: str) -> list[Glyph]:
        missing = [sign for sign in dict.fromkeys(text) if sign not in self.glyphs]
        if missing:
            self.render(missing)
        return [self.glyphs[sign] for sign in text]

    def render(self, signs: list[str]) -> None:
        face = face_of(self.path)
        if not face.is_scalable:
            self.glyphs |= {sign: bitmap_glyph(face, sign) for sign in signs}
            return
        face.set_char_size(round(self.size * UNITS_PER_PX))
        across = SAMPLES * self.rendering.stretch * FIXED_ONE
        matrix = freetype.Matrix(round(across), round(across * self.rendering.slant), 0, FIXED_ONE)
        face.set_transform(matrix, freetype.Vector(0, 0))
        thickening = round(self.rendering.thickening * self.size * UNITS_PER_PX)
        for sign in signs:
            face.load_char(sign, self.rendering.hinting | FLAGS["FT_LOAD_NO_BITMAP"])
            slot = face.glyph
            if thickening:
                outline = freetype.byref(slot.outline._FT_Outline)
                freetype.FT_Outline_EmboldenXY(outline, SAMPLES * thickening, thickening)
            slot.render(freetype.FT_RENDER_MODES["FT_RENDER_MODE_NORMAL"])
            bitmap = slot.bitmap._FT_Bitmap
            coverage = np.zeros((0, 0), np.float32)
            if bitmap.rows and bitmap.width:
                levels = np.frombuffer(freetype.string_at(bitmap.buffer, bitmap.rows * bitmap.pitch), np.uint8)
                coverage = levels.reshape(bitmap.rows, -1)[:, : bitmap.width] * np.float32(1 / 255)
            self.glyphs[sign] = Glyph(coverage, slot.bitmap_left, slot.bitmap_top, slot.advance.x / UNITS_PER_PX)
