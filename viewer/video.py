"""H.264 video of finished runs, streamed to disk frame by frame."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import numpy as np
import pygame

from bgswitch.common.errors import require_range
from bgswitch.common.progress import progress
from bgswitch.scenarios import Result
from bgswitch.viewer.canvas import BACKGROUND
from bgswitch.viewer.dashboard import FULL, HALF, QUARTER, Moment, make_view

FPS = 30
SIZE = FULL.size
LAYOUTS = {1: FULL, 2: HALF, 3: QUARTER, 4: QUARTER}
LAST_FRAME_HELD = 1.0  # s, so that the end can be read
BT601 = 6  # the colour matrix that FFmpeg converts with; players assume another unless told


class VideoFile:
    """Draw on `surface`, then call `add_frame`."""

    def __init__(self, path: Path, quality: int = 23, preset: str = "superfast") -> None:
        self.surface = pygame.Surface(SIZE, 0, 32)
        self._container = av.open(str(path.absolute()), "w", "mp4")
        self._stream = self._container.add_stream(
            "libx264", FPS, {"crf": str(quality), "preset": preset}
        )
        self._stream.width, self._stream.height = SIZE
        self._stream.pix_fmt = "yuv420p"
        self._stream.codec_context.colorspace = BT601
        self._converter = av.video.reformatter.VideoReformatter()
        self.frames = 0

    def add_frame(self) -> None:
        pixels = np.asarray(self.surface.get_buffer()).reshape(SIZE[1], SIZE[0], 4)
        frame = av.VideoFrame.from_numpy_buffer(pixels, "bgra")
        frame = self._converter.reformat(frame, format="yuv420p", interpolation="FAST_BILINEAR")
        frame.pts, self.frames = self.frames, self.frames + 1
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode())


def frame_times(results: Sequence[Result], speed: float = 1.0) -> list[float]:
    require_range("--speed", speed, 0.01, 1000)
    end = max(result.trace[-1:]["time"][0] for result in results)
    count = math.ceil((end / speed + LAST_FRAME_HELD) * FPS)
    return [(frame + 1) * speed / FPS for frame in range(count)]


def draw_frames(
    results: Sequence[Result], surface: pygame.Surface, times: Sequence[float], label: str = ""
) -> Iterator[None]:
    """Draw one run, or up to four side by side, on `surface`. Yields after each frame."""
    views = [make_view(result.scenario, LAYOUTS[len(results)]) for result in results]
    width, height = views[0].size
    tiles = [
        surface.subsurface(n % 2 * width, n // 2 * height, width, height) for n in range(len(views))
    ]
    surface.fill(BACKGROUND)
    try:
        for time in progress(times, label):
            for result, view, tile in zip(results, views, tiles, strict=True):
                view.draw(tile, Moment.at(time, result.scenario, result.trace, result.tables))
            yield
    finally:
        for view in views:
            view.close()


def write_video(
    results: Result | Sequence[Result], path: Path | str, speed: float = 1.0, label: str = ""
) -> None:
    """A video of one run, or of up to four side by side, at `speed` times real time."""
    results = [results] if isinstance(results, Result) else results
    require_range("The number of runs in a video", len(results), 1, max(LAYOUTS))
    times, video = frame_times(results, speed), VideoFile(Path(path))
    try:
        for _ in draw_frames(results, video.surface, times, label):
            video.add_frame()
    finally:
        video.close()
