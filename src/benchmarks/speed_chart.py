"""Draws the output of everyday.py: python speed_chart.py < everyday.csv > speed.svg"""

import csv
import sys
from html import escape
from statistics import geometric_mean

WIDTH = 760
LINE = 26
TOP = 36
BARS_LEFT = 300
LONGEST_BAR = 400


def chart(ratios: dict[str, float]) -> str:
    scale = LONGEST_BAR / max(1, *ratios.values())
    bottom = TOP + LINE * len(ratios)
    peer = round(BARS_LEFT + scale)
    mean = geometric_mean(ratios.values())
    title = f"Times as fast as PySpark with OpenCV or Pillow; the geometric mean is {mean:.1f}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + LINE}"'
        ' font-family="sans-serif" font-size="14">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="10" y="22" font-weight="bold">{title}</text>',
    ]
    for line, (name, ratio) in enumerate(ratios.items()):
        top, length = TOP + LINE * line, round(ratio * scale)
        parts.append(
            f'<text x="10" y="{top + 15}">{escape(name)}</text>'
            f'<rect x="{BARS_LEFT}" y="{top}" width="{length}" height="20" fill="#2b6cb0"/>'
            f'<text x="{BARS_LEFT + length + 8}" y="{top + 15}">{ratio:.1f}</text>'
        )
    parts.append(f'<path d="M{peer} {TOP - 4}V{bottom}" stroke="#999" stroke-dasharray="3"/>')
    parts.append(f'<text x="{peer}" y="{bottom + 16}" text-anchor="middle" fill="#555">peer</text>')
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    rows = csv.DictReader(sys.stdin)
    speeds = {f"{r['job']}, {r['input']}": float(r["ocellus"]) / float(r["opencv"]) for r in rows}
    print(chart(speeds))
