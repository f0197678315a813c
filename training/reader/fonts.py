"""The fonts that lines are drawn in. training/package.json pins them."""

import json
import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import freetype

MODULES = Path(__file__).parent.parent / "node_modules"
GOOGLE_FONTS = MODULES / "@expo-google-fonts"

# The fonts of desktops, and those that stand in for Apple's and Microsoft's, are drawn more often than the rest.
FAMILY_SHARES = {
    **{"inter": 18, "arimo": 13, "dejavu-sans": 12, "roboto": 8, "noto-sans": 6, "open-sans": 5, "geist": 4},
    **{"tinos": 4, "cousine": 7, "dejavu-sansmono": 6, "carlito": 2, "lato": 2, "ibm-plex-sans": 2, "heebo": 2},
    **{"victor-mono": 2, "cantarell": 2, "dejavu-serif": 2},
}
STYLE_SHARES = {
    **{"400Regular": 10, "500Medium": 2.5, "600SemiBold": 2, "700Bold": 3, "300Light": 0.8, "800ExtraBold": 0.3},
    **{"400Regular_Italic": 1, "700Bold_Italic": 0.3},
}
DEJAVU_STYLES = {"": "400Regular", "Bold": "700Bold", "Oblique": "400Regular_Italic", "Italic": "400Regular_Italic"}
FOREIGN_FAMILY = re.compile(r"noto-sans-(?!mono|symbols)")
BITMAP_FONTS = ("6x13", "6x13", "6x13", "6x13B", "7x13", "7x14", "8x13", "9x15", "9x15B", "10x20")
SYMBOL_FAMILIES = ("inter", "dejavu-sans", "noto-sans-symbols", "noto-sans-symbols-2")

# An icon with such a name is drawn like text, so it would teach that text is no text.
TEXT_LIKE_ICON = re.compile(
    r"alpha|numer|letter|format|type|text|currency|\d|roman|abjad|abugida|syllab|ideo|case|font|heading|bold|italic|"
    r"underline|strike|money|dollar|euro|pound|yen|percent|equal|hash|asterisk|slash|exclam|question|help$|^at$|"
    r"minus|dash|plus|check|close|^x|multipl|divi|arrow|brac|parenth|code|sigma|omega|^pi$|greater|less|command|"
    r"option|shift|^alt$|keyboard|dot|ellipsis|star|copyright|registered|infinity|section|logo|language|badge|^tally"
)
# These are drawn like a symbol, and mean it.
SYMBOL_ICONS = {
    **dict.fromkeys(("check", "check-lg", "check2", "check-bold"), "✓"),
    **dict.fromkeys(("x", "x-lg", "close"), "×"),
    **dict.fromkeys(("plus", "plus-lg"), "+"),
    **{"arrow-left": "←", "arrow-right": "→", "arrow-up": "↑", "arrow-down": "↓", "star-fill": "★"},
}
# These stand beside text more often than all others together.
COMMON_ICON = re.compile(
    r"^(chevron|caret|menu)-(up|down|left|right)(-fill)?$|^(checkbox|radiobox|toggle)|^(square|circle)(-fill)?$|"
    r"^(check|x|plus|info|question|exclamation)-(circle|square)(-fill)?$|^(folder|file|search|magnify|list|menu)$"
)


@dataclass(frozen=True)
class Font:
    family: str
    style: str
    path: Path

    @property
    def is_fixed_pitch(self) -> bool:
        return bool(re.search("mono|code|^cou|^incon|^anon", self.family))

    def has(self, text: str) -> bool:
        return characters_of(self.path).issuperset(text)


@dataclass(frozen=True)
class Icon:
    path: Path
    character: str
    name: str


@cache
def face_of(path: Path) -> freetype.Face:
    return freetype.Face(str(path))


@cache
def characters_of(path: Path) -> frozenset[str]:
    return frozenset(chr(code) for code, glyph in face_of(path).get_chars() if glyph) | {" "}


@cache
def all_fonts() -> list[Font]:
    fonts = [Font(path.parts[-3], path.parts[-2], path) for path in sorted(GOOGLE_FONTS.glob("*/*/*.ttf"))]
    for path in sorted((MODULES / "dejavu-fonts-ttf/ttf").glob("DejaVuS*.ttf")):
        family, _, style = path.stem.removeprefix("DejaVu").partition("-")
        fonts.append(Font(f"dejavu-{family.lower()}", DEJAVU_STYLES.get(style, ""), path))
    return [font for font in fonts if font.style in STYLE_SHARES]


@cache
def text_families() -> dict[str, list[Font]]:
    families: dict[str, list[Font]] = {}
    for font in all_fonts():
        if not FOREIGN_FAMILY.match(font.family) and "symbols" not in font.family:
            families.setdefault(font.family, []).append(font)
    return families


def any_font(family: str | None = None) -> Font:
    names = list(text_families())
    fonts = text_families()[family or random.choices(names, [FAMILY_SHARES.get(name, 1) for name in names])[0]]
    return random.choices(fonts, [STYLE_SHARES[font.style] for font in fonts])[0]


def any_bitmap_font() -> tuple[Font, int]:
    """With its height in pixels."""
    name = random.choice(BITMAP_FONTS)
    path = MODULES / f".x11/usr/share/fonts/X11/misc/{name}.pcf.gz"
    return Font("fixed-mono", "", path), face_of(path).available_sizes[0].height


def fallback_for(text: str) -> Font | None:
    """A font that has all of a text, as a system would choose one."""
    fonts = [font for font in fallback_fonts() if font.has(text)]
    return random.choice(fonts) if fonts else None


@cache
def fallback_fonts() -> list[Font]:
    upright = [font for font in all_fonts() if font.style in ("400Regular", "500Medium")]
    return [font for font in upright if font.family in SYMBOL_FAMILIES or FOREIGN_FAMILY.match(font.family)]


@cache
def icons() -> tuple[list[Icon], ...]:
    """The common ones, those that are symbols, and the rest."""
    css = (MODULES / "@mdi/font/css/materialdesignicons.css").read_text()
    codes: dict[str, dict[str, int]] = {
        "bootstrap-icons/font/fonts/bootstrap-icons.woff": read_json("bootstrap-icons/font/bootstrap-icons.json"),
        "lucide-static/font/lucide.ttf": read_json("lucide-static/font/codepoints.json"),
        "@mdi/font/fonts/materialdesignicons-webfont.ttf": {
            name: int(code, 16) for name, code in re.findall(r'mdi-([\w-]+)::before \{\s+content: "\\(\w+)"', css)
        },
    }
    every = [Icon(MODULES / file, chr(code), name) for file, own in codes.items() for name, code in own.items()]
    drawn = [icon for icon in every if icon.character in characters_of(icon.path)]
    return (
        [icon for icon in drawn if COMMON_ICON.search(icon.name)],
        [icon for icon in drawn if icon.name in SYMBOL_ICONS],
        [icon for icon in drawn if not TEXT_LIKE_ICON.search(icon.name)],
    )


def any_icon(is_symbol_allowed: bool = True) -> Icon:
    return random.choice(random.choices(icons(), (30, 8 * is_symbol_allowed, 62))[0])


def read_json(file: str) -> dict[str, int]:
    return json.loads((MODULES / file).read_text())
