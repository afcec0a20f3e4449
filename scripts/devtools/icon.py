"""Draws the brand icon: an uneven voice in a speech bubble. Run this module."""

from pathlib import Path

from PIL import Image, ImageDraw

_FOLDER = Path(__file__).parents[2] / "custom_components/own_words/brand"
_SIZES = {"icon.png": 256, "icon@2x.png": 512}
_UNIT = 16
"""Pixels for each of the drawing's 100 units, before it is scaled down."""

_BUBBLE, _VOICE, _LIGHT = "#0f766e", "#ffffff", "#fcd34d"
_MIDDLE = 41
_BAR_WIDTH = 8
_BARS = ((14, 20), (27, 46), (40, 28), (60, 38))
"""Each bar's left edge and height. The gap is a pause that Own Words waits through."""


def _scaled(*lengths: float) -> list[float]:
    return [length * _UNIT for length in lengths]


def draw() -> Image.Image:
    """Return the icon, large and on a clear ground."""
    image = Image.new("RGBA", (100 * _UNIT, 100 * _UNIT))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle(_scaled(0, 0, 100, 2 * _MIDDLE), 24 * _UNIT, _BUBBLE)
    pen.polygon(_scaled(22, 78, 18, 100, 50, 78), _BUBBLE)
    for left, height in _BARS:
        top = _MIDDLE - height / 2
        box = _scaled(left, top, left + _BAR_WIDTH, top + height)
        pen.rounded_rectangle(box, _BAR_WIDTH / 2 * _UNIT, _VOICE)
    pen.ellipse(_scaled(74, _MIDDLE - 8, 90, _MIDDLE + 8), _LIGHT)
    return image


if __name__ == "__main__":
    for name, size in _SIZES.items():
        icon = draw().resize((size, size), Image.Resampling.LANCZOS)
        icon.save(_FOLDER / name, optimize=True)
