<?xml version="1.0"?>
<!-- An arm that swings down onto its button. The origin is the shoulder; y points at the screen. -->
<robot name="arm">
  <material name="shell"><color rgba="0.97 0.97 0.98 1"/></material>
  <material name="dark"><color rgba="0.13 0.15 0.19 1"/></material>
  <material name="lamp"><color rgba="1 0.68 0.1 1"/></material>
  <link name="shoulder">
    <inertial><mass value="0"/><inertia ixx="0" iyy="0" izz="0" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.036" length="0.06"/></geometry><material name="dark"/></visual>
  </link>
  <link name="arm">
    <inertial><origin xyz="0 0.12 0"/><mass value="0.15"/><inertia ixx="0.0008" iyy="0.00003" izz="0.0008" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0.12 0" rpy="0 0 0"/><geometry><box size="0.036 0.26 0.026"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.235 -0.035" rpy="0 0 0"/><geometry><cylinder radius="0.016" length="0.06"/></geometry><material name="lamp"/></visual>
    <collision><origin xyz="0 0.235 -0.05" rpy="0 0 0"/><geometry><sphere radius="0.016"/></geometry></collision>
  </link>
  <joint name="swing" type="revolute">
    <parent link="shoulder"/><child link="arm"/><origin xyz="0 0 0" rpy="0.35 0 0"/><axis xyz="-1 0 0"/>
    <limit lower="-0.1" upper="1" effort="1" velocity="10"/>
  </joint>
</robot>
