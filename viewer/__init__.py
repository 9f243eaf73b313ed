"""The dashboard, drawn once for both the window and the video."""
