"""Draw the figures that show words: Li et al.'s heat map, and word clouds."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from unicodedata import east_asian_width

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from wordcloud import WordCloud

from absa.base.fonts import fonts_for, lacking_in
from absa.evaluation.agreement import BUCKETS
from absa.report.figures.style import BLUE, GREEN, GREY, INK, STYLE, VERMILION, png
from absa.report.pages.html import SideBySide
from absa.report.shading import LEGEND, SHADES, baselines_last, pieces
from absa.report.tables.table import Picture

_TEXTS = 3
# In Latin characters.
_BEST_WIDTH = 70
_WHITE = 255
_LARGEST = 90


def heat_map(name: str, cases: Sequence[SideBySide]) -> Picture:
    """Draw the texts of the named set that come closest to filling a line."""
    distinct = {case[0].text: baselines_last(case) for case in cases}.values()
    shown = sorted(distinct, key=lambda c: abs(sum(map(_width, c[0].words)) - _BEST_WIDTH))[:_TEXTS]
    widest = max(sum(map(_width, case[0].words)) for case in shown)
    size = (min(3 + 0.095 * widest, 40), 0.5 + len(shown) * (0.5 + 0.27 * len(shown[0])))
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=size)
        for [axes], case in zip(figure.subplots(len(shown), squeeze=False), shown, strict=True):
            first = case[0]
            edges = np.cumsum([0, *map(_width, first.words)])
            for line, each in enumerate(case):
                words = (part for part in pieces(each) if part.word is not None)
                for word, left, right in zip(words, edges, edges[1:], strict=False):
                    axes.barh(line, right - left, 0.9, left, color=SHADES.get(word.shade, "white"))
                    axes.text((left + right) / 2, line, word.text, ha="center", va="center")
                    if word.chosen:
                        axes.hlines(line + 0.38, left + 0.4, right - 0.4, INK, linewidth=1)
            about = f", about {first.aspect}" if first.aspect else ""
            axes.set_title(f"Predicted {first.label}{about}", fontsize=10, loc="left")
            axes.set_yticks(range(len(case)), [each.method for each in case])
            axes.set(xlim=(0, widest), ylim=(len(case) - 0.5, -0.5), xticks=[], frame_on=False)
            axes.tick_params(length=0)
        drawn = png(figure, LEGEND)
    caption = f"Texts of {name}, each shaded by every method. They were chosen for their length."
    return Picture("Heat maps", caption, f"heat-map-{name.replace(', ', '-')}.png", drawn)


def _width(word: str) -> int:
    return 1 + sum(1 + (east_asian_width(character) in "WF") for character in word)


def word_clouds(title: str, buckets: Mapping[str, Mapping[str, float]], most: int) -> Figure:
    """Draw four word clouds for a method, by whether people and the method chose a word."""
    figure = Figure(figsize=(9, 6))
    figure.suptitle(title)
    panels = zip(figure.subplots(2, 2).flat, BUCKETS, (GREEN, BLUE, VERMILION, GREY), strict=True)
    for axes, bucket, colour in panels:
        counts = buckets[bucket]
        axes.set_title(f"{BUCKETS[bucket]} ({sum(counts.values()):,.0f} words)")
        axes.set_axis_off()
        if counts:
            axes.imshow(_cloud(counts, most, colour))
    return figure


def _cloud(counts: Mapping[str, float], most: int, colour: str) -> NDArray[np.uint8]:
    """Draw each run of words that share a font round the earlier ones: WordCloud takes one font."""
    words = sorted(counts, key=lambda word: -counts[word])[:most]
    fonts = fonts_for("".join(words))
    picture = np.full((280, 520, 3), _WHITE, np.uint8)
    size, last_count = _LARGEST, counts[words[0]]
    for font, run in groupby(words, lambda w: min(fonts, key=lambda f: len(lacking_in(f, w)))):
        frequencies = {word: counts[word] for word in run}
        # As WordCloud itself goes from one word's size to the next.
        size = round(size * (1 + max(frequencies.values()) / last_count) / 2)
        cloud = WordCloud(
            font_path=font,
            mask=np.where((picture < _WHITE).any(axis=2), _WHITE, 0),
            max_words=most,
            max_font_size=size,
            background_color="white",
            color_func=lambda *_, **__: colour,
            prefer_horizontal=1,
            random_state=0,
        ).generate_from_frequencies(frequencies)
        picture = np.minimum(picture, cloud.to_array())
        if len(cloud.layout_) < len(frequencies):
            break
        _, size, *_ = cloud.layout_[-1]
        last_count = min(frequencies.values())
    return picture
