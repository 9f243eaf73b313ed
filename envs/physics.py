"""The only module that imports PyBullet."""

import os
import weakref
from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

ASSETS = Path(__file__).with_name("assets")
SOLVER_ITERATIONS = 10


@cache
def _bullet() -> Any:
    """Import PyBullet without the banner that its C code writes to standard error."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        return import_module("pybullet")
    finally:
        os.dup2(saved, 2)
        os.close(saved)


class Physics:
    """One PyBullet client. PyBullet's functions and constants are its attributes.

    PyBullet reuses client ids, so an id is given up exactly once and never used afterwards.
    """

    def __init__(self) -> None:
        self._id = _bullet().connect(_bullet().DIRECT)
        self._disconnect = weakref.finalize(self, _bullet().disconnect, self._id)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if not self._disconnect.alive:
            raise RuntimeError("This simulation has been closed.")
        found = getattr(_bullet(), name)
        if callable(found):
            found = partial(found, physicsClientId=self._id)
        setattr(self, name, found)
        return found

    def restart(self, dt: float) -> None:
        """Empty the world. Only this, and building it anew, repeats bit for bit."""
        self.resetSimulation()
        self.setGravity(0, 0, -9.81)
        self.setPhysicsEngineParameter(
            fixedTimeStep=dt, numSolverIterations=SOLVER_ITERATIONS, deterministicOverlappingPairs=1
        )

    def load(
        self, urdf: str, position: Sequence[float] = (0, 0, 0), heading: float = 0, **options: Any
    ) -> int:
        """Load one of the project's URDF files."""
        turn = self.getQuaternionFromEuler((0, 0, heading))
        flags = self.URDF_USE_INERTIA_FROM_FILE | self.URDF_USE_IMPLICIT_CYLINDER
        return self.loadURDF(str(ASSETS / urdf), position, turn, flags=flags, **options)

    def fixture(self, position: Sequence[float], shape: int, **size: Any) -> int:
        """An invisible solid that never moves."""
        solid = self.createCollisionShape(shape, **size)
        return self.createMultiBody(0, solid, basePosition=position, useMaximalCoordinates=True)

    def close(self) -> None:
        self._disconnect()
        for name in [name for name in vars(self) if not name.startswith("_")]:
            delattr(self, name)
