"""How results show in a notebook."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any


@dataclass(frozen=True, repr=False)
class Video:
    """An MP4 that plays in a notebook."""

    content: bytes

    def save(self, path: Path | str) -> None:
        """Write a file that must not exist yet."""
        with Path(path).open("xb") as file:
            file.write(self.content)

    def __repr__(self) -> str:
        return f"<Video of {len(self.content) / 1e6:.1f} MB>"

    def _repr_html_(self) -> str:
        source = _address("video/mp4", self.content)
        return f'<video controls style="max-width:100%" src="{source}"></video>'


def summary_html(title: str, numbers: Mapping[str, Any], warning: str, png: bytes) -> str:
    cells = (f"{escape(key)}&nbsp;<b>{escape(shown(value))}</b>" for key, value in numbers.items())
    picture = f'<img style="max-width:100%" alt="the figure" src="{_address("image/png", png)}">'
    lines = f"<b>{escape(title)}</b>", " · ".join(cells), escape(warning)
    return f"<p>{'<br>'.join(filter(None, lines))}</p>{picture}"


def shown(value: Any) -> str:
    """A measure as text."""
    if value is None or value != value:
        return "-"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
