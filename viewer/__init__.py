"""The dashboard, drawn once for both the window and the video."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
