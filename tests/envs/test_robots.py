"""URDFs as ROS packages have them."""

import math

import pytest

from bgswitch.common.errors import InputError
from bgswitch.envs.foraging.chassis import Chassis
from bgswitch.envs.foraging.robot import Robot
from bgswitch.envs.physics import ASSETS, Physics
from bgswitch.scenarios import load_scenario, run

pytestmark = pytest.mark.usefixtures("physics")
OWN = (ASSETS / "forager.urdf").read_text()
WHEELS = {"left_wheels": ["left_motor"], "right_wheels": ["right_motor"]}
NO_MASS = '<inertial><mass value="0"/></inertial>'
TRIANGLE = "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nf 1 2 3\n"


def joined(parent, child, inside="", new=None):
    ends = f'<parent link="{parent}"/><child link="{child}"/>'
    link = f'<link name="{new or child}">{inside}</link>'
    return "</robot>", f'{link}<joint name="j" type="fixed">{ends}</joint></robot>'


def with_mesh(name):
    return joined("body", "hat", f'<visual><geometry><mesh filename="{name}"/></geometry></visual>')


def robot(folder, *change, **keys):
    folder.mkdir(parents=True, exist_ok=True)
    assert not change or change[0] in OWN
    (path := folder / "mine.urdf").write_text(OWN.replace(*change) if change else OWN)
    return Robot.parse({"urdf": str(path), **WHEELS, **keys})


def pose_after(robot, steps):
    physics = Physics()
    physics.restart(0.02)
    physics.fixture((0, 0, 0), physics.GEOM_PLANE)
    chassis = Chassis(physics, robot, heading=1)
    return [chassis.step(1, 1) for _ in range(steps)][-1]


@pytest.mark.parametrize(
    "change",
    [
        joined("body", "camera"),
        joined("footprint", "body", new="footprint"),
        joined("footprint", "body", NO_MASS, new="footprint"),
        ('<mass value="1.8"/>', '<origin rpy="0 0 3.14159"/><mass value="1.8"/>'),
        ('izz="0.036" ixy="0"', 'izz="0.036" ixy="0.002"'),
        ('type="continuous">', 'type="revolute"><limit lower="-3" upper="3"/>'),
        ("</robot>", "<gazebo><sensor:camera/></gazebo><!-- a -- b --></robot>"),
    ],
    ids=["empty", "empty root", "zero root", "turned", "skewed", "limited", "lax XML"],
)
def test_it_weighs_and_drives_as_the_plain_robot(tmp_path, change):
    plain, mine = robot(tmp_path / "plain"), robot(tmp_path, *change)
    assert mine.mass == 2
    assert pose_after(mine, 100) == pytest.approx(pose_after(plain, 100), abs=0.02)
    assert pose_after(mine, 100) == pytest.approx(
        (1.55 * math.cos(1), 1.55 * math.sin(1), 1), abs=0.06
    )


def test_a_heavier_robot_gathers_speed_more_slowly():
    light, heavy = (math.hypot(*pose_after(Robot(mass=mass), 10)[:2]) for mass in (2, 8))
    assert light / heavy == pytest.approx(4, rel=0.2)


def test_the_torque_follows_a_mass_that_is_given(tmp_path):
    assert robot(tmp_path, mass=20).torque == pytest.approx(10 * robot(tmp_path).torque, rel=1e-3)


def test_an_axle_that_pybullet_would_ignore_is_refused():
    with pytest.raises(InputError, match=r"robot\.axle is the URDF's, 0\.3 m"):
        run(load_scenario("buridan", {"robot.axle": 0.5, "body": "pybullet"}))


@pytest.mark.parametrize("package", ["src/bot", "src/bot-main", "src/parts", "elsewhere/parts"])
def test_a_mesh_is_found_in_its_package(tmp_path, monkeypatch, package):
    monkeypatch.setenv("ROS_PACKAGE_PATH", str(tmp_path / "elsewhere"))
    home = tmp_path / (package if "bot" in package else "src/bot") / "urdf"
    change = with_mesh(f"package://{'bot' if 'bot' in package else 'parts'}/meshes/hat.obj")
    with pytest.raises(InputError, match=r"needs the mesh 'package://\w+/meshes/hat\.obj'"):
        robot(home, *change)
    (meshes := tmp_path / package / "meshes").mkdir(parents=True)
    (meshes / "hat.obj").write_text(TRIANGLE)
    assert robot(home, *change).mass == 2


@pytest.mark.parametrize(
    ("change", "keys", "message"),
    [
        ((), {"wheel_radius": 0.14}, r"goes forward at 0\.4\d m/s, not 0\.8"),
        (('0 -0.049"', '0 -0.08"'), {}, r"goes forward at -?0\.00 m/s"),
        (('"0.018" iyy="0.018" izz="0.036"', '"18" iyy="18" izz="36"'), {}, "turns at"),
        (('<mass value="1.8"/>', '<origin xyz="0.4 0 0.5"/><mass value="1.8"/>'), {}, "tips over"),
        (('value="1.8"', 'value="${mass}"'), {}, "the mass of 'body' must be a number"),
        (("inertial>", "other>"), {}, "No link .* has a mass"),
        (("collision>", "other>"), {}, "has no <collision>"),
        (("</robot>", "<xacro:wheel/></robot>"), {}, "is xacro"),
    ],
)
def test_a_robot_that_cannot_go_as_measured_is_refused(tmp_path, change, keys, message):
    with pytest.raises(InputError, match=message):
        robot(tmp_path, *change, **keys)
