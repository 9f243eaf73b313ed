"""Makes this folder's gallery: `python videos/make.py`. Every robot in it is simulated."""

from pathlib import Path

import pygame
from PIL import Image

from bgswitch.scenarios import Result, load_scenario, run
from bgswitch.viewer.video import SIZE, VideoFile, draw_frames, frame_times

HERE = Path(__file__).parent
QUALITY = 25  # H.264's rate factor; this keeps the gallery under 10 MB
GIF_SIZE, GIF_FPS, GIF_SPEED = (896, 504), 10, 6


def runs(scenario: str, *variants: dict, **shared: object) -> list[Result]:
    return [run(load_scenario(scenario, shared | variant), seed=0) for variant in variants or [{}]]


def clip(name: str, results: list[Result], speed: float = 1) -> None:
    video = VideoFile(HERE / f"{name}.mp4", QUALITY, "medium")
    for _ in draw_frames(results, video.surface, frame_times(results, speed), speed, name):
        video.add_frame()
    video.close()


def gif(name: str, results: list[Result]) -> None:
    surface, times = pygame.Surface(SIZE), frame_times(results, GIF_SPEED)[:: 30 // GIF_FPS]
    frames = [
        Image.frombytes("RGB", SIZE, pygame.image.tobytes(surface, "RGB")).resize(
            GIF_SIZE, Image.LANCZOS
        )
        for _ in draw_frames(results, surface, times, GIF_SPEED, name)
    ]
    # One palette for all frames lets each store only what has changed.
    colours = frames[len(frames) * 2 // 3].quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        HERE / f"{name}.gif", save_all=True, append_images=rest, duration=1000 // GIF_FPS, loop=0
    )


if __name__ == "__main__":
    pairs = [
        {"selector": selector, "agent.pull": pull, "title": title}
        for pull, title in ((0, "near troughs bid no more"), (0.6, "near troughs bid more"))
        for selector in ("winner-take-all", "basal-ganglia")
    ]
    asses = runs("buridan", *pairs, duration=80)
    gif("buridan", asses)
    clip("buridan", asses, 4)
    circuits = {"selector": "basal-ganglia"}, {"selector": "basal-ganglia-contrast"}
    clip("chores", runs("chores", *circuits, duration=120), 6)
    clip("foraging", runs("foraging"), 4)
    clip("interruption", runs("predator", duration=30, camera="follow"), 2)
    levels = (
        {"selector.dopamine": level, "title": f"dopamine {level}"} for level in (0, 0.1, 0.2, 0.4)
    )
    clip("dopamine", runs("foraging", *levels, duration=60), 4)
    clip("two-foods", runs("two-foods", camera="above"), 12)
    clip("stroop", runs("stroop", trials=6))
    clip("flanker", runs("flanker", trials=8, practice=0))
