"""The classes of the network, and how a text is spelt in them."""

import string
import unicodedata

# These three stand for words that are not spelt. The network marks where they are.
ICON = "\ufffc"  # One or more pictures that are no text.
FOREIGN = "\u2bd1"  # Words of a script that the reader does not know.
ILLEGIBLE = "\ufffd"  # Text that is blurred, cut or overprinted, or several lines in one box.

LATIN = "ßæÆøØœŒðÐþÞłŁđħĦıŋŊŧŦəƏɛƐɔƆɓƁɗƊƙƘƴƳ"
CYRILLIC = "бвгджзиклмнптфцчшщъыьэюяБГДЖЗИЛПУФЦЧШЩЪЫЬЭЮЯєЄґҐђЂЋљЉњЊџЏғҒқҚңҢөӨүұҰҺҳҲҷҶҗҖ"
GREEK = "αβγδεζηθιλμνξπρσςτυφχψωΔΘΛΞΣΨΩ"
# An accent is a class of its own, after its letter, so that a rare letter is learnt from common ones.
ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u0309\u030a\u030b\u030c\u031b\u0323\u0326\u0327\u0328"
SYMBOLS = "€£¥₹₽₩₺₴¢§©®™°±×÷·•…«»‹›¿¡„≤≥≠≈←→↑↓✓★⌘⇧⌥⌃⌫⏎⎋⇥№²³½ªº‰∞"

# Class 0 is the blank of CTC.
SIGNS = ["", " "]
SIGNS += [*string.ascii_letters, *string.digits, *string.punctuation, *LATIN, *CYRILLIC, *GREEK, *ACCENTS, *SYMBOLS]

# Each pair is a character and the class that is drawn like it. src/reader/twins.ts gives a word its script back.
TWIN_PAIRS = (
    "аa еe оo рp сc уy хx іi јj ѕs һh АA ВB ЕE КK МM НH ОO РP СC ТT ХX ІI ЈJ ЅS ҮY әə ӘƏ ћħ "
    "ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΥY ΧX οo κк ΓГ ΠП ΦФ µμ ĐÐ "
    "‘' ’' ʼ' ʻ' “\" ”\" ‐- ‑- –- —- −- ●• ✔✓ ✕× ✗× ✘× ❌× ✖× ↩⏎ ↵⏎"
)
TWINS = {pair[0]: pair[1] for pair in TWIN_PAIRS.split()}
UNSPELT = (ICON, FOREIGN, ILLEGIBLE)
CLASSES = {sign: index for index, sign in enumerate(SIGNS)}


def spell(text: str) -> list[int] | None:
    """The classes of a text, or None if it has a character that the network lacks."""
    tidy = " ".join(text.split()).replace("...", "…").replace("≠", "\0")
    # Decomposing would make a stroke and an equals sign of "≠".
    signs = unicodedata.normalize("NFD", tidy).replace("\0", "≠")
    classes = [CLASSES.get(TWINS.get(sign, sign), 0) for sign in signs]
    return classes if all(classes) else None
