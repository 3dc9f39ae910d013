"""SVG to PNG, since mail programs show no SVG.

The renderer holds the interpreter's lock while it draws, which would stall every turn. So this file is also a
script, which draws in a process of its own.
"""

import logging
import subprocess
import sys

FONTS = "Inter, 'Helvetica Neue', Arial, 'Liberation Sans', 'DejaVu Sans', 'Noto Sans', sans-serif"
SECONDS = 30


def as_png(svg: str) -> bytes | None:
    """None if it cannot be drawn. The mail then goes without it."""
    try:
        drawing = [sys.executable, "-P", __file__]
        drawn = subprocess.run(drawing, input=svg.encode(), capture_output=True, timeout=SECONDS, check=True)
    except (subprocess.SubprocessError, OSError) as error:
        logging.getLogger(__name__).warning("A mail's chart could not be drawn: %s", type(error).__name__)
        return None
    return drawn.stdout


if __name__ == "__main__":
    from resvg_py import svg_to_bytes

    style = f"text {{ font-family: {FONTS}; font-size: 12px }}"
    source = sys.stdin.buffer.read().decode()
    sys.stdout.buffer.write(svg_to_bytes(source, background="#ffffff", zoom=2, style_sheet=style))
