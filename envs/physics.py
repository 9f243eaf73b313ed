"""The only module that imports PyBullet."""

import ctypes
import logging
import os
import weakref
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NoReturn

from bgswitch.common.errors import InputError, install_hint
from bgswitch.envs.urdf import for_bullet

ASSETS = Path(__file__).with_name("assets")
SOLVER_ITERATIONS = 10
GRAVITY = 9.81


def has_pybullet() -> bool:
    return find_spec("pybullet") is not None


@cache
def default_body() -> Literal["pybullet", "kinematic"]:
    """The body of a scenario that names none."""
    if has_pybullet():
        return "pybullet"
    logging.getLogger("bgswitch").warning("PyBullet is not installed: using the kinematic body.")
    return "kinematic"


@contextmanager
def _silenced(descriptor: int) -> Iterator[None]:
    """Drop what PyBullet's C code writes to standard output (1) or error (2)."""
    saved = os.dup(descriptor)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), descriptor)
        yield
    finally:
        # C's buffer would otherwise be written out later, to the real descriptor.
        ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
        os.dup2(saved, descriptor)
        os.close(saved)


@contextmanager
def _readable(urdf: Path, wheels: Collection[str]) -> Iterator[Path]:
    """The project's own files are written for Bullet. Any other is rewritten for it."""
    if urdf.parent == ASSETS:
        yield urdf
        return
    with TemporaryDirectory() as folder:
        (copy := Path(folder, "robot.urdf")).write_bytes(for_bullet(urdf, wheels))
        yield copy


@cache
def _bullet() -> Any:
    if not has_pybullet():
        raise InputError(
            f"This needs PyBullet, which is not installed. {install_hint('pybullet')}, "
            "or with no compiler: conda install -c conda-forge pybullet"
        )
    with _silenced(2):
        return import_module("pybullet")


def pybullet_assets() -> Path:
    _bullet()
    return Path(import_module("pybullet_data").getDataPath())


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

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "A PyBullet simulation cannot be copied or pickled. "
            "With body='kinematic' an environment can be."
        )

    def restart(self, dt: float) -> None:
        """Empty the world. Only this, and building it anew, repeats bit for bit."""
        self.resetSimulation()
        self.setGravity(0, 0, -GRAVITY)
        self.setPhysicsEngineParameter(
            fixedTimeStep=dt, numSolverIterations=SOLVER_ITERATIONS, deterministicOverlappingPairs=1
        )

    def load(
        self,
        urdf: str | Path,
        position: Sequence[float] = (0, 0, 0),
        heading: float = 0,
        wheels: Collection[str] = (),
        **options: Any,
    ) -> int:
        """Load one of the project's URDF files, or any other by its absolute path.

        `wheels` are the joints that must turn without limit.
        """
        turn = self.getQuaternionFromEuler((0, 0, heading))
        flags = self.URDF_USE_INERTIA_FROM_FILE | self.URDF_USE_IMPLICIT_CYLINDER
        try:
            with _readable(ASSETS / urdf, wheels) as path, _silenced(1):
                return self.loadURDF(str(path), position, turn, flags=flags, **options)
        except _bullet().error:
            raise InputError(
                f"PyBullet cannot load {urdf}. Its links must form one tree, and its meshes must "
                "be OBJ, DAE or binary STL. ROS's `check_urdf` can say more."
            ) from None

    def fixture(self, position: Sequence[float], shape: int, **size: Any) -> int:
        """An invisible solid that never moves."""
        solid = self.createCollisionShape(shape, **size)
        return self.createMultiBody(0, solid, basePosition=position, useMaximalCoordinates=True)

    def close(self) -> None:
        self._disconnect()
        for name in [name for name in vars(self) if not name.startswith("_")]:
            delattr(self, name)
