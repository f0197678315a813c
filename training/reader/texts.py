"""What the drawn lines say: words of real user interfaces, values, and strings that no language would predict."""

import datetime
import importlib.util
import random
import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from pydoc_data.topics import topics

import babel.dates
import babel.localedata
from babel import Locale
from babel.messages.mofile import read_mo

from .alphabet import CYRILLIC, GREEK, LATIN, SYMBOLS, spell

CATALOGUES = ("django", "sphinx")  # Packages whose translations are read.
MIN_PHRASES = 150  # A language with fewer would be learnt by heart.
# English is the commonest on screens. The other two have small marks that no other language teaches.
BY_THEMSELVES = {"en": "ENGLISH", "vi": "VIETNAMESE", "tr": "TURKISH"}
FOREIGN_SCRIPTS = (
    *("ARABIC", "HEBREW", "THAI", "DEVANAGARI", "BENGALI", "TAMIL", "GEORGIAN", "ARMENIAN", "ETHIOPIC"),
    *("CJK", "HIRAGANA", "KATAKANA", "HANGUL"),
)
LETTERS = {
    "LATIN": string.ascii_lowercase * 4 + LATIN + "áàâäãåāăąçćčďéèêëēėęěğģíìîïīįķĺļľñńņňóòôöõőŕřśşšșťțúùûüūůűųýÿźżž",
    "CYRILLIC": CYRILLIC.lower() + "аеорсухійёїўѓќјѕ" * 2,
    "GREEK": GREEK.lower() + "οκάέήίόύώϊϋ",
}
CONFUSABLE = (
    "0OoDQ",
    "1lIi7|",
    "5S",
    "8B36",
    "2Zz",
    "9gq",
    "6bG",
    "rnmh",
    "uvy",
    "ceo",
    "wWvV",
    "ft",
    "il",
    "EF",
    "PR",
)
NARROW_PAIR = re.compile(r"(?=[filrtjI]{2})|(?=(.)\1)")
SAME_SHAPED = re.compile(r"\b[cosuvwxzжзиклмнопстухцчшэюя]", re.IGNORECASE)
LOW_WORD = re.compile("[acegmnopqrsuvwxyzавгеж-ик-ух-я]{3,}")
EXTENSIONS = ("txt", "pdf", "csv", "png", "jpg", "json", "tar.gz", "py", "html", "xlsx", "md", "log", "yaml", "app")
KEYS = ("Ctrl", "Shift", "Alt", "Cmd", "Tab", "Esc", "Del", "Enter", "F1", "F5", "F11")
UNITS = ("%", " %", " KB", " MB", " GiB", " ms", "s", " px", "°C", " kg", " m²", "x", "k", " B/s", "‰", " µs")


def script_of(text: str) -> str:
    """The first word of the Unicode name of most of a text's letters."""
    scripts = [unicodedata.name(sign, "?").split()[0] for sign in text[:12] if sign.isalpha()]
    return max(scripts, key=scripts.count, default="")


@cache
def phrases() -> dict[str, list[list[str]]]:
    """By script, the phrases of each language. Some languages stand by themselves."""
    languages: dict[str, set[str]] = defaultdict(set)
    for package in CATALOGUES:
        spec = importlib.util.find_spec(package)
        assert spec and spec.origin, f"Install {package}, as training/environment.yml says."
        for path in sorted(Path(spec.origin).parent.rglob("*.mo")):
            with path.open("rb") as file:
                for message in read_mo(file):
                    for language, text in (("en", message.id), (path.parts[-3][:2], message.string)):
                        if message.id and isinstance(text, str):
                            languages[language].add(text)
    for language in babel.localedata.locale_identifiers():
        if "_" not in language:
            locale = Locale.parse(language)
            for names in (locale.territories, locale.currencies, locale.languages):
                languages[language].update(names.values())
    languages["en"].update(line for topic in topics.values() for line in topic.splitlines())
    found: dict[str, list[list[str]]] = defaultdict(list)
    for language, texts in sorted(languages.items()):
        by_script: dict[str, list[str]] = defaultdict(list)
        for text in sorted(texts):
            words = [word for word in text.split() if not set(word) & set("%<{*") and len(word) < 24]
            phrase = " ".join(words)
            script = script_of(phrase)
            if script in FOREIGN_SCRIPTS or (script in LETTERS and spell(phrase)):
                by_script[BY_THEMSELVES.get(language, script) if script == "LATIN" else script].append(phrase)
        for script, own in by_script.items():
            if len(own) >= MIN_PHRASES:
                found[script].append(own)
    return dict(found)


def words(script: str) -> str:
    languages = phrases()[script]
    # A language counts by its size, but a small one still gets its turn.
    (language,) = random.choices(languages, [len(own) ** 0.8 for own in languages])
    all_words = random.choice(language).split()
    count = random.choice((1, 1, 1, 2, 2, 2, 3, 3, 4, 6))
    first = random.randrange(max(1, len(all_words) - count + 1))
    return " ".join(all_words[first : first + count])


def foreign_words() -> str:
    script = random.choice([*FOREIGN_SCRIPTS, *["CJK"] * 7, "KATAKANA", "ARABIC"])
    text = words(script if script in phrases() else "CJK")
    own = "".join(sign for sign in text if sign == " " or unicodedata.name(sign, "").startswith(FOREIGN_SCRIPTS))
    return " ".join(own[: random.choice((2, 3, random.randint(1, 14)))].split())


def misspelt(text: str, script: str) -> str:
    """A reader that corrected a typo would pass a check that must fail."""
    at = random.randrange(len(text))
    sign = text[at]
    alike = [group for group in CONFUSABLE if sign in group and script == "LATIN"]
    other = random.choice(random.choice(alike) if alike else LETTERS[script])
    return text[:at] + random.choice((other, other, "", sign * 2)) + text[at + 1 :]


def recased(text: str) -> str:
    capitalised = text[:1].upper() + text[1:]
    return random.choices((text, capitalised, text.title(), text.upper(), text.lower()), (30, 35, 15, 12, 8))[0]


def punctuated(text: str) -> str:
    forms = ("{}:", "{}…", "{}...", "{} *", "{}*", "({})", "[{}]", '"{}"', "“{}”", "«{}»", "„{}“", "{}?", "¿{}?", "{}!")
    forms += (
        "{}.",
        "{},",
        "{} ›",
        "{} >",
        "< {}",
        "{}’s",
        "+ {}",
        "• {}",
        "{} →",
        "✓ {}",
        "{} ×",
        "#{}",
        "@{}",
        "¡{}!",
    )
    return random.choice(forms).format(text) if random.random() < 0.22 else text


def prose(script: str) -> str:
    text = words(script)
    if random.random() < 0.25:
        text = misspelt(text, script if script in LETTERS else "LATIN")
    return punctuated(recased(text))


def narrow(script: str) -> str:
    """Letters that are hardly wider than one step of the network are the easiest to lose."""
    text = max((words(script) for _ in range(12)), key=lambda each: len(NARROW_PAIR.findall(each)) / (len(each) + 6))
    return recased(misspelt(text, "LATIN") if random.random() < 0.3 else text)


def same_shaped(script: str) -> str:
    """Some capitals differ from their small letters by size alone."""
    text = max((words(script) for _ in range(8)), key=lambda each: len(SAME_SHAPED.findall(each)) / (len(each) + 20))
    cased = SAME_SHAPED.sub(lambda found: found[0].upper() if random.random() < 0.6 else found[0], text.lower())
    # Names such as "MediaWiki" have a capital inside.
    return cased.replace(" ", "", 1) if random.random() < 0.15 else cased


def low() -> str:
    """Without a tall letter beside them, small letters fill their line as capitals do."""
    script = random.choice(("ENGLISH", "ENGLISH", "CYRILLIC"))
    candidates = [word for _ in range(12) for word in words(script).lower().split()]
    return next((word for word in candidates if LOW_WORD.fullmatch(word)), candidates[0])


def noise(script: str) -> str:
    count = random.randint(1, 3)
    text = " ".join("".join(random.choices(LETTERS[script], k=random.randint(1, 7))) for _ in range(count))
    return recased(text) if random.random() < 0.7 else "".join(random.choice((s, s.upper())) for s in text)


def digits(most: int, fewest: int = 1) -> str:
    return "".join(random.choices("00011" + string.digits * 3, k=random.randint(fewest, most)))


def amount() -> str:
    thousands, point = random.choice(((",", "."), (",", "."), (".", ","), (" ", ","), ("'", "."), ("", "."), ("", ",")))
    groups = [digits(3), *(digits(3, 3) for _ in range(random.choice((0, 0, 0, 1, 1, 2))))]
    number = thousands.join(groups) + random.choice(("", point + digits(2, 2), point + digits(2, 2), point + digits(4)))
    currency = random.choice("$$$$€€€££¥₹₽₩₺₴¢")
    forms = (number, number, currency + number, currency + number, f"{number} {currency}", f"USD {number}")
    written = random.choice((*forms, number + random.choice(UNITS), digits(3) + "%"))
    return random.choices(("{}", "-{}", "−{}", "+{}", "({})", "{}-", "±{}"), (70, 10, 4, 5, 7, 2, 1))[0].format(written)


def moment() -> str:
    when = datetime.datetime(1990, 1, 1) + datetime.timedelta(seconds=random.randrange(50 * 365 * 86400))
    forms = ("yyyy-MM-dd", "dd.MM.yyyy", "M/d/yy", "HH:mm", "HH:mm:ss", "h:mm a", "d MMM yyyy", "MMM d, yyyy", "EEE d")
    locale = random.choice(("en", "en", "en", "de", "fr", "ru", "el", "pl"))
    return babel.dates.format_datetime(when, " ".join(random.sample(forms, random.choice((1, 1, 2)))), locale=locale)


def identifier() -> str:
    def some(signs: str, fewest: int, most: int) -> str:
        return "".join(random.choices(signs, k=random.randint(fewest, most)))

    upper = string.ascii_uppercase + "OI"
    makers: tuple[Callable[[], str], ...] = (
        lambda: some(upper, 1, 4) + random.choice("----_/# ") + digits(6, 2),
        lambda: some(upper, 1, 3) + digits(5),
        lambda: some(upper + string.digits * 2, 4, 10),
        lambda: some(string.ascii_letters + string.digits * 2, 3, 12),
        lambda: some("0123456789abcdef", 6, 12) + random.choice(("", "-" + some("0123456789abcdef", 4, 4))),
        lambda: some("".join(random.sample(CONFUSABLE, 2)), 2, 8),
        lambda: random.choice(("v", "", "")) + ".".join(digits(3) for _ in range(random.randint(2, 4))),
        lambda: random.choice(("#", "№ ", "", "", "")) + digits(7),
    )
    return random.choice(makers)()


def path() -> str:
    def name() -> str:
        return random.choice("-_.").join(words("ENGLISH").lower().split()[:2]).strip(string.punctuation)[:12]

    file = f"{name()}.{random.choice(EXTENSIONS)}"
    forms = (file, file, f"/{name()}/{file}", f"~/{file}", f"C:\\{name()}\\{file}", f"{name()}@{name()}.com")
    return random.choice((*forms, f"https://{name()}.org/?q={digits(3)}", f"localhost:{digits(4)}/", f"{name()}()"))


def shortcut() -> str:
    key = random.choice(string.ascii_uppercase + string.digits + ",./⌫⏎⎋⇥←→↑↓")
    keys = random.sample(KEYS, random.randint(1, 2))
    mac = "".join(sign for sign in "⌃⌥⇧" if random.random() < 0.35) + "⌘"
    return random.choice(
        (mac + key, f"{mac} {key}", "+".join([*keys, key]), f"{keys[0].lower()}-{mac[:-1]}{key.lower()}")
    )


def symbols() -> str:
    parts = (random.choice((digits(2), noise("LATIN")[:3], "")) for _ in range(2))
    sign = random.choice(SYMBOLS + string.punctuation + "✔✕–—●")
    return random.choice((" ", "")).join((next(parts), sign, next(parts)))


def ticked() -> str:
    """A tick or a cross says whether something has worked, so neither may be taken for an icon."""
    parts = [prose("ENGLISH")[:12].strip() for _ in range(random.choice((0, 1, 1, 2)))]
    parts.insert(random.randint(0, len(parts)), random.choice("✓✔✗✗✗✘✘✖✕×❌"))
    return " ".join(parts)


def short() -> str:
    """With no neighbours to go by, these are the hardest to read."""
    signs = random.choice((string.digits, string.digits, string.ascii_uppercase, string.ascii_letters + string.digits))
    return "".join(random.choices(signs, k=random.randint(1, 3)))


MAKERS: dict[Callable[[], str], float] = {
    lambda: prose("ENGLISH"): 30,
    lambda: prose("LATIN"): 15,
    lambda: same_shaped("ENGLISH"): 11,
    lambda: same_shaped("CYRILLIC"): 4,
    lambda: narrow("ENGLISH"): 9,
    lambda: recased(words("ENGLISH")) + random.choice(("", " ")) + random.choice(("1", digits(2))): 4,
    lambda: f"{digits(2)} {words(random.choice(('ENGLISH', 'CYRILLIC', 'CYRILLIC', 'GREEK')))}": 2.5,
    low: 1.5,
    lambda: narrow("LATIN"): 2,
    lambda: prose("VIETNAMESE"): 6,
    lambda: prose("TURKISH"): 2.5,
    lambda: prose("CYRILLIC"): 13,
    lambda: prose("GREEK"): 9,
    lambda: noise("LATIN"): 3.5,
    lambda: noise("CYRILLIC"): 1.5,
    lambda: noise("GREEK"): 1.2,
    amount: 9,
    identifier: 11,
    moment: 3,
    path: 3.5,
    shortcut: 1.8,
    symbols: 4,
    ticked: 1.5,
    short: 5,
    lambda: "•" * random.randint(3, 12): 0.2,
}


def any_text() -> str:
    """A text that the network can spell."""
    while True:
        (make,) = random.choices(list(MAKERS), list(MAKERS.values()))
        text = unicodedata.normalize("NFC", " ".join(make()[:36].split()))
        if text and spell(text):
            return text
