"""Precision against recall, as an SVG picture."""

from collections.abc import Iterator
from html import escape

import pandas as pd

_WIDTH, _HEIGHT = 720, 460
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 700, 46, 404
# Okabe and Ito's colours, which stay apart with colour blindness. The last curve gets the first.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#666666")
_LEAST_RECALL = 0.01  # below it, one term moves precision across the whole picture
_TICKS = (0, 0.2, 0.4, 0.6, 0.8, 1)


def draw(curves: dict[str, pd.DataFrame]) -> str:
    """One line for each `Evaluation.curve`, with a dot where all of its terms are counted."""
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{_LEFT}" y="26" font-size="15" font-weight="bold">'
        "Presidents from time tags alone, by the paper’s measure</text>",
        *_axes(),
    ]
    for row, ((name, curve), colour) in enumerate(zip(reversed(curves.items()), _COLOURS, strict=True)):
        steady = curve[curve["recall"] >= _LEAST_RECALL]
        points = " ".join(f"{_x(point.recall)},{_y(point.precision)}" for point in steady.itertuples())
        end, legend_x, legend_y = curve.iloc[-1], _x(0.58), _y(0.34) + 21 * row
        parts += [
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>',
            f'<circle cx="{_x(end["recall"])}" cy="{_y(end["precision"])}" r="4.5" fill="{colour}"/>',
            f'<circle cx="{legend_x}" cy="{legend_y - 4}" r="4.5" fill="{colour}"/>',
            f'<text x="{legend_x + 12}" y="{legend_y}">{escape(name)} (F1 {end["f1"]:.2f})</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def _axes() -> Iterator[str]:
    for tick in _TICKS:
        yield f'<path d="M{_x(tick)} {_TOP}V{_BOTTOM}M{_LEFT} {_y(tick)}H{_RIGHT}" stroke="#e4e4e4"/>'
        yield f'<text x="{_x(tick)}" y="{_BOTTOM + 19}" text-anchor="middle">{tick}</text>'
        yield f'<text x="{_LEFT - 8}" y="{_y(tick) + 4}" text-anchor="end">{tick}</text>'
    yield f'<text x="{_x(0.5)}" y="{_BOTTOM + 42}" text-anchor="middle">Recall</text>'
    yield f'<text transform="translate(20 {_y(0.5)}) rotate(-90)" text-anchor="middle">Precision</text>'


def _x(recall: float) -> float:
    return round(_LEFT + recall * (_RIGHT - _LEFT), 1)


def _y(precision: float) -> float:
    return round(_BOTTOM - precision * (_BOTTOM - _TOP), 1)
