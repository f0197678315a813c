"""python -m reader.write_pages FOLDER FIRST COUNT writes random pages for Chromium. A page's number is its seed."""

import random
import sys
from html import escape
from pathlib import Path

from .fonts import any_font, any_icon, fallback_for
from .paint import any_colour, blend, chance, colour_on
from .pen import Pixels
from .texts import any_text, foreign_words
from .typeset import SIZES

PANELS = 8
ITEMS = 34  # More than a panel can show.
WIDGETS = (
    "<input type=range value={} style='width: 7em'>",
    "<progress max=100 value={} style='width: 6em'></progress>",
    "<meter max=100 value={}></meter>",
    "<select style='width: {}px'></select>",
    "<textarea rows=1 style='width: {}px'></textarea>",
    "<div style='width: 5em; height: 2em; border-radius: 1em; box-shadow: 0 1px 4px rgb(0 0 0 / {}%)'></div>",
    "<div style='padding: 0.75em 3em; background: repeating-linear-gradient({}deg, #8888 0 3px, #0000 5px 9px)'></div>",
)
SHEET = """
body { margin: 0; display: grid; grid-template: 400px 400px / repeat(4, 320px) }
section { overflow: hidden; padding: 4px; display: flex; flex-wrap: wrap; align-content: start; align-items: center }
section > * { margin: 0.3em 0.9em 0.3em 0.3em; white-space: nowrap }
p { white-space: normal }
.icon { font-style: normal; vertical-align: -0.15em; margin: 0 0.3em; line-height: 1; display: inline-block }
"""


def css(colour: Pixels) -> str:
    return "rgb({:.0f} {:.0f} {:.0f})".format(*colour)


class Page:
    def __init__(self) -> None:
        self.families: dict[Path, str] = {}

    def family(self, path: Path) -> str:
        return self.families.setdefault(path, f"f{len(self.families)}")

    def icon(self) -> str:
        if chance(0.25):
            kind = random.choice(("checkbox", "radio"))
            return f"<input type={kind} {random.choice(('', 'checked', 'disabled'))} style='margin: 0 0.4em'>"
        icon = any_icon(is_symbol_allowed=False)
        style = f"font: {random.uniform(0.9, 1.5):.2f}em {self.family(icon.path)}"
        return f"<i class=icon style='{style}'>{icon.character}</i>"

    def words(self) -> str:
        if chance(0.05):
            text = foreign_words()
            font = fallback_for(text)
            return f"<span style='font-family: {self.family(font.path)}'>{text}</span>" if font else ""
        line = random.choices(("none", "underline", "line-through", "underline dotted"), (86, 7, 6, 1))[0]
        return f"<span style='text-decoration: {line}'>{escape(any_text())}</span>"

    def item(self, ground: Pixels, colour: Pixels) -> str:
        parts = random.choices(("W", "IW", "WI", "WW", "I", "II"), (62, 14, 6, 12, 5, 1))[0]
        content = " ".join(self.icon() if part == "I" else self.words() for part in parts)
        padding = f"padding: {random.uniform(0, 0.4):.2f}em {random.uniform(0.1, 0.7):.2f}em"
        radius = f"border-radius: {random.choice((0, 3, 5, 99))}px"
        plate = colour_on(ground, 12)
        looks = {
            "": 50,
            f"color: {css(blend(ground, colour, random.uniform(0.25, 0.7)))}": 12,
            f"color: {css(colour_on(ground))}": 10,
            f"{padding}; {radius}; border: 1px solid {css(blend(ground, colour, random.uniform(0.15, 1)))}": 14,
            f"{padding}; {radius}; background: {css(plate)}; color: {css(colour_on(plate))}": 12,
            f"text-shadow: 0 1px {random.choice((0, 2))}px {css(blend(ground, any_colour(), 0.6))}": 2,
        }
        if chance(0.06):
            return f"<div>{random.choice(WIDGETS).format(random.randint(0, 100))}</div>"
        if chance(0.03):
            return f"<p>{' '.join(self.words() for _ in range(5))}</p>"
        return f"<div style='{random.choices(list(looks), list(looks.values()))[0]}'>{content}</div>"

    def panel(self) -> str:
        ground = any_colour()
        colour = colour_on(ground, 100)
        size = random.choice((11, 12, 13, 13, 14, 14, 16, min(20, max(10, random.choice(list(SIZES))))))
        families = ", ".join(
            self.family(font.path) for font in (any_font(), any_font("inter"), any_font("dejavu-sans"))
        )
        numerals = random.choice(("normal", "normal", "tabular-nums"))
        style = f"background: {css(ground)}; color: {css(colour)}; font: {size}px/1.3 {families}"
        items = "".join(self.item(ground, colour) for _ in range(ITEMS))
        return f"<section style='{style}; font-variant-numeric: {numerals}'>{items}</section>"

    def html(self) -> str:
        panels = "".join(self.panel() for _ in range(PANELS))
        faces = (
            f"@font-face {{ font-family: {name}; src: url({path.as_uri()}) }}" for path, name in self.families.items()
        )
        return f"<!doctype html><meta charset=utf-8><style>{SHEET}{''.join(faces)}</style>{panels}"


def main(folder: Path, first: int, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first, first + count):
        random.seed(f"page {seed}")
        (folder / f"{seed}.html").write_text(Page().html(), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
