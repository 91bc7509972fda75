"""A font that has the characters of a figure. Matplotlib's own has no Chinese."""

from functools import cache

import regex
from matplotlib import font_manager

from absa.base.errors import AbsaError

_USUAL = "DejaVu Sans"
_HAN = regex.compile(r"\p{Han}")
# Characters that fonts made for Japanese or for traditional Chinese often lack.
_SIMPLIFIED = "这间错"


def font_for(text: str) -> str:
    """The path of its file."""
    chinese = _chinese_font() if _HAN.search(text) else None
    return chinese or str(font_manager.findfont(_USUAL))


def require_chinese_font() -> None:
    if _chinese_font() is None:
        raise AbsaError(
            "the figures need a font with Chinese characters, and none is installed. Install one, "
            "such as Debian's fonts-wqy-microhei or fonts-noto-cjk, and run again."
        )


@cache
def _chinese_font() -> str | None:
    """From the disk, since Matplotlib's list leaves out a font installed after its first run."""
    for path in sorted(
        font_manager.findSystemFonts(), key=lambda p: ("Sans" not in p, "Bold" in p, p)
    ):
        try:
            font = font_manager.get_font(path)
        except (OSError, RuntimeError):
            continue
        if all(font.get_char_index(ord(character)) for character in _SIMPLIFIED):
            return path
    return None
