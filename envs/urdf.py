"""A user's URDF, rewritten so that Bullet reads it as ROS does."""

import math
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, indent, tostring
from xml.parsers import expat

from bgswitch.common.errors import InputError

ORIGIN = "bgswitch_origin"
SPECK = 1e-6  # kg
INERTIA = ("ixx", "iyy", "izz", "ixy", "ixz", "iyz")


def for_bullet(path: Path, wheels: Collection[str] = ()) -> bytes:
    """The file's robot, in which the joints named in `wheels` turn without limit."""
    robot = _parsed(path)
    _add_origin(robot)
    links = robot.findall("link")
    massless = [link for link in links if not _mass(link, path)]
    if len(massless) == len(links):
        raise InputError(f"No link of {path} has a mass. Give the body and wheels an <inertial>.")
    for link in massless:
        _give_speck_of_mass(link)
    for joint in robot.findall("joint"):
        if joint.get("name") in wheels and joint.get("type") == "revolute":
            joint.set("type", "continuous")
            for limit in joint.findall("limit"):
                joint.remove(limit)
    for mesh in robot.findall("link/*/geometry/mesh"):
        name = mesh.get("filename", "")
        if not (found := _find(name, path)):
            raise InputError(
                f"{path} needs the mesh {name!r}, which is missing. Put it, or its package, "
                "beside the URDF or in a folder above, or add that folder to ROS_PACKAGE_PATH."
            )
        mesh.set("filename", found)
    for texture in robot.iter("texture"):
        texture.set("filename", _find(texture.get("filename", ""), path))
    indent(robot)  # Bullet breaks a long line wherever its buffer ends
    return tostring(robot, "utf-8")


def _parsed(path: Path) -> Element:
    """Like ROS, this takes Gazebo's undeclared prefixes, and anything in a comment."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    try:
        text = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        text = re.sub(rb"(?s)<!--.*?(-->|\Z)", lambda found: b"\n" * found[0].count(b"\n"), text)
        parser.Parse(text.lstrip(), True)
    except (OSError, ValueError, LookupError, expat.ExpatError) as error:
        raise InputError(f"PyBullet cannot load {path}, which must be URDF: {error}.") from None
    robot = builder.close()
    if any(each.tag.startswith("xacro:") for each in robot.iter()):
        raise InputError(f"{path} is xacro. Make plain URDF of it with the program `xacro`.")
    if robot.tag != "robot" or robot.find("link") is None:
        raise InputError(f"PyBullet cannot load {path}: it has no <robot> with a <link>.")
    robot[:] = [each for each in robot if each.tag in ("link", "joint", "material")]
    return robot


def _add_origin(robot: Element) -> None:
    """Bullet gives a body's pose in its root's inertial frame, so this root's is the URDF's own."""
    children = {child.get("link") for child in robot.findall("joint/child")}
    names = [link.get("name", "") for link in robot.findall("link")]
    root = next((name for name in names if name not in children), "")
    SubElement(robot, "link", name=ORIGIN)
    joint = SubElement(robot, "joint", name=ORIGIN, type="fixed")
    SubElement(joint, "parent", link=ORIGIN)
    SubElement(joint, "child", link=root)


def _mass(link: Element, path: Path) -> float:
    mass = link.find("inertial/mass")
    text = "0" if mass is None else mass.get("value", "")
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    name = link.get("name")
    raise InputError(f"In {path}, the mass of {name!r} must be a number from 0, not {text!r}.")


def _give_speck_of_mass(link: Element) -> None:
    """Bullet gives 1 kg to a link that states none, and pins a root of mass 0 to the world."""
    for inertial in link.findall("inertial"):
        link.remove(inertial)
    inertial = SubElement(link, "inertial")
    SubElement(inertial, "mass", value=str(SPECK))
    moments = dict(zip(INERTIA, [str(SPECK / 1000)] * 3 + ["0"] * 3, strict=True))
    SubElement(inertial, "inertia", moments)


def _find(name: str, urdf: Path) -> str:
    """The absolute path of a mesh or a texture, or an empty string."""
    return next((str(path) for path in _places(name, urdf.absolute()) if os.path.isfile(path)), "")  # noqa: PTH113


def _places(name: str, urdf: Path) -> Iterator[Path]:
    scheme, _, rest = name.rpartition("://")
    rest = unquote(rest) if scheme else rest
    yield from (folder / rest for folder in (*urdf.parents, Path.cwd()))
    if scheme in ("package", "model"):
        for variable, below in ("ROS_PACKAGE_PATH", ""), ("AMENT_PREFIX_PATH", "share"):
            folders = filter(None, os.environ.get(variable, "").split(os.pathsep))
            yield from (Path(folder, below, rest).absolute() for folder in folders)
        # A package's folder need not have its name, as when it came as NAME-main.zip.
        yield from (folder / rest.partition("/")[2] for folder in urdf.parents[:2])
