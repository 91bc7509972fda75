"""Find installed fonts for the characters that Matplotlib's own lacks, such as Chinese ones."""

import unicodedata
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from absa.base.errors import AbsaError

_USUAL = "DejaVu Sans"
# Characters that fonts made for Japanese or for traditional Chinese often lack.
_SIMPLIFIED = "这间错"


def set_fonts(figure: Figure) -> None:
    """Give each text of the figure a list of fonts that together have its characters."""
    texts = figure.findobj(Text)
    paths = fonts_for("".join(each.get_text() for each in texts))
    for each in texts:
        each.set_fontfamily([_family(path) for path in paths])


def fonts_for(text: str) -> list[str]:
    """Return the usual font's file, and then installed ones for the characters that it lacks."""
    paths = [str(font_manager.findfont(_USUAL))]
    lacking = lacking_in(paths[0], text)
    while lacking and (path := _best_font(lacking)):
        paths.append(path)
        lacking = lacking_in(path, "".join(lacking))
    return paths


def lacking_in(path: str, text: str) -> frozenset[str]:
    """Return the characters that the font cannot draw. Control codes need no font."""
    font = FT2Font(path)
    drawn = (each for each in set(text) if not unicodedata.category(each).startswith("C"))
    return frozenset(each for each in drawn if not font.get_char_index(ord(each)))


def require_chinese_font() -> None:
    if lacking_in(fonts_for(_SIMPLIFIED)[-1], _SIMPLIFIED):
        raise AbsaError(
            "the figures need a font with Chinese characters, and none is installed. Install one, "
            "such as Debian's fonts-wqy-microhei or fonts-noto-cjk, and run again."
        )


def _best_font(characters: frozenset[str]) -> str | None:
    """Return the first installed font that has the most of the characters, if any has one."""
    best, fewest = None, len(characters)
    for path in _installed():
        lacking = len(lacking_in(path, "".join(characters)))
        if lacking < fewest:
            best, fewest = path, lacking
        if not lacking:
            break
    return best


@cache
def _installed() -> list[str]:
    """List the fonts on the disk. Matplotlib's list lacks those installed after its first run."""
    paths = []
    for path in font_manager.findSystemFonts():
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):
            continue
        # Colour emoji are bitmaps, and macOS's last resort has a box for every character.
        if font.scalable and "LastResort" not in path:
            paths.append(path)
    return sorted(paths, key=lambda path: ("Sans" not in path, "Bold" in path, path))


@cache
def _family(path: str) -> str:
    if all(font.fname != path for font in font_manager.fontManager.ttflist):
        font_manager.fontManager.addfont(path)
    return FT2Font(path).family_name
