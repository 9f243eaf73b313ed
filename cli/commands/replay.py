from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bgswitch.cli import options
from bgswitch.common.errors import InputError

HEIGHT = 720


def command(
    run: Annotated[Path, Argument(metavar="DIR", help="A run folder.")],
    video: Annotated[bool, Option("--video", help="Render video.mp4, with no window.")] = False,
    speed: options.Speed = 1.0,
    height: options.Height = HEIGHT,
    camera: Annotated[
        str | None, Option(metavar="NAME", help="In foraging: fixed, follow or above.")
    ] = None,
    full_screen: options.FullScreen = False,
    out: options.Out = None,
) -> None:
    """Scrub through a saved run, or render its video. Nothing is simulated again."""
    from bgswitch.common.output import new_folder, writing
    from bgswitch.scenarios import open_run

    if (video or out) and full_screen:
        raise InputError("--full-screen is for the window, which --video and --out do not open.")
    if not (video or out) and height != HEIGHT:
        raise InputError("--height is the video's, so give --video too.")
    result = open_run(run)
    if camera:
        result = replace(result, scenario=result.scenario.but(camera=camera))
    if video or out:
        from bgswitch.viewer.video import write_video

        folder = new_folder(out, "replay")
        with writing(folder) as staging:
            write_video(result, staging / "video.mp4", speed, "Rendering", height)
        print(f"Saved in {folder}")
    else:
        from bgswitch.viewer.replay import Replay

        window = Replay(result, full_screen)
        window.set_speed(speed)
        window.run()
