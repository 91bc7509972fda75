"""The four word clouds of a method: words by whether people and the method chose them."""

from collections.abc import Mapping

from matplotlib.figure import Figure
from wordcloud import WordCloud

from absa.base.fonts import font_for
from absa.report.figures.style import BLUE, BUCKET_TITLES, GREEN, GREY, VERMILION


def word_clouds(title: str, buckets: Mapping[str, Mapping[str, float]], most: int) -> Figure:
    figure = Figure(figsize=(9, 6))
    figure.suptitle(title)
    panels = zip(
        figure.subplots(2, 2).flat, BUCKET_TITLES, (GREEN, BLUE, VERMILION, GREY), strict=True
    )
    for axes, bucket, colour in panels:
        counts = buckets[bucket]
        axes.set_title(f"{BUCKET_TITLES[bucket]} ({sum(counts.values()):,.0f} words)")
        axes.set_axis_off()
        if counts:
            cloud = WordCloud(
                font_path=font_for("".join(counts)),
                width=520,
                height=280,
                max_words=most,
                max_font_size=90,
                background_color="white",
                color_func=lambda *_, colour=colour, **__: colour,
                prefer_horizontal=1,
                random_state=0,
            )
            axes.imshow(cloud.generate_from_frequencies(counts).to_array())
    return figure
