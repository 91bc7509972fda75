"""Give all figures the same colours and style, and save them as PNG files."""

import io
import textwrap
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from absa.base.fonts import set_fonts
from absa.base.seeding import derive_seed

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PINK, SKY, GREY, INK = "#CC79A7", "#56B4E9", "#777777", "#222222"
CYCLE = (BLUE, VERMILION, GREEN, PINK, ORANGE, SKY)
STYLE: dict[Any, object] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "grid.color": "#E4E4E4",
    "legend.frameon": False,
    # Users' names and notes are text, also when they hold dollar signs.
    "text.parse_math": False,
}
_METHOD_COLOURS = {
    "random": GREY,
    "gradient": VERMILION,
    "lime": BLUE,
    "integrated-gradients": GREEN,
    "attention": PINK,
    "occlusion": ORANGE,
    "kernel-shap": SKY,
    "relevance": "#332288",
    "search": "#882255",
    "gated-gradient": "#44AA99",
}
_OTHER_COLOURS = ("#999933", "#117733", "#AA4499", "#661100", INK)


def method_colour(method: str) -> str:
    """Return the colour that a method has in every figure, with or without aggregation."""
    base = method.partition("+")[0]
    return _METHOD_COLOURS.get(base) or _OTHER_COLOURS[derive_seed(base) % len(_OTHER_COLOURS)]


def png(figure: Figure, note: str) -> bytes:
    """Draw a figure with its note under it, so that the caveat travels with the picture."""
    if note:
        lines = textwrap.fill(note, int(15 * figure.get_figwidth()))
        figure.supxlabel(lines, fontsize=8, color=GREY, parse_math=False)
    set_fonts(figure)
    drawn, small = io.BytesIO(), io.BytesIO()
    figure.savefig(drawn, format="png", dpi=120)
    # A palette makes the file a third of the size, and these files are kept in git.
    Image.open(drawn).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(small, "png")
    return small.getvalue()
