<?xml version="1.0"?>
<!-- Two driven wheels, and a skid in front and behind. The origin is on the axle; x is forward.
     The wheels collide as thin discs: wider ones stick out of the body, and grip the walls. -->
<robot name="forager">
  <material name="shell"><color rgba="0.97 0.97 0.98 1"/></material>
  <material name="dark"><color rgba="0.13 0.15 0.19 1"/></material>
  <material name="lamp"><color rgba="1 0.68 0.1 1"/></material>
  <link name="body">
    <inertial><mass value="1.8"/><inertia ixx="0.018" iyy="0.018" izz="0.036" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.075" rpy="0 0 0"/><geometry><cylinder radius="0.19" length="0.06"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.01" rpy="0 0 0"/><geometry><box size="0.26 0.24 0.08"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.02 0 0.14" rpy="0 0 0"/><geometry><box size="0.15 0.17 0.09"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.095 0.045 0.155" rpy="0 0 0"/><geometry><box size="0.05 0.05 0.065"/></geometry><material name="lamp"/></visual>
    <visual><origin xyz="0.095 -0.045 0.155" rpy="0 0 0"/><geometry><box size="0.05 0.05 0.065"/></geometry><material name="lamp"/></visual>
    <collision><origin xyz="0 0 0.03" rpy="0 0 0"/><geometry><cylinder radius="0.2" length="0.1"/></geometry></collision>
    <collision><origin xyz="0.15 0 -0.049" rpy="0 0 0"/><geometry><sphere radius="0.02"/></geometry></collision>
    <collision><origin xyz="-0.15 0 -0.049" rpy="0 0 0"/><geometry><sphere radius="0.02"/></geometry></collision>
  </link>
  <link name="left_wheel">
    <inertial><mass value="0.1"/><inertia ixx="0.00015" iyy="0.00025" izz="0.00015" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.07" length="0.05"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.07" length="0.01"/></geometry></collision>
  </link>
  <joint name="left_motor" type="continuous"><parent link="body"/><child link="left_wheel"/><origin xyz="0 0.15 0"/><axis xyz="0 1 0"/></joint>
  <link name="right_wheel">
    <inertial><mass value="0.1"/><inertia ixx="0.00015" iyy="0.00025" izz="0.00015" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.07" length="0.05"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.07" length="0.01"/></geometry></collision>
  </link>
  <joint name="right_motor" type="continuous"><parent link="body"/><child link="right_wheel"/><origin xyz="0 -0.15 0"/><axis xyz="0 1 0"/></joint>
</robot>
