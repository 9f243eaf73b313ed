<?xml version="1.0"?>
<!-- The predator is only ever drawn. Its two joints beat the wings. -->
<robot name="hawk">
  <material name="feather"><color rgba="0.84 0.37 0 1"/></material>
  <material name="tip"><color rgba="0.42 0.16 0.03 1"/></material>
  <material name="beak"><color rgba="1 0.85 0.3 1"/></material>
  <link name="body">
    <inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="0 0 0"/><geometry><box size="0.36 0.11 0.09"/></geometry><material name="tip"/></visual>
    <visual><origin xyz="0.2 0 0.01" rpy="0 0 0.785"/><geometry><box size="0.09 0.09 0.09"/></geometry><material name="feather"/></visual>
    <visual><origin xyz="0.265 0 0" rpy="0 0 0.785"/><geometry><box size="0.04 0.04 0.04"/></geometry><material name="beak"/></visual>
    <visual><origin xyz="-0.24 0 0" rpy="0 0 0.785"/><geometry><box size="0.15 0.15 0.02"/></geometry><material name="feather"/></visual>
  </link>
  <link name="left_wing">
    <inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.02 0.13 0" rpy="0 0 -0.2"/><geometry><box size="0.19 0.26 0.02"/></geometry><material name="feather"/></visual>
    <visual><origin xyz="0 0.32 0" rpy="0 0 0.5"/><geometry><box size="0.13 0.22 0.018"/></geometry><material name="tip"/></visual>
  </link>
  <joint name="left_shoulder" type="continuous"><parent link="body"/><child link="left_wing"/><origin xyz="0 0.03 0.02"/><axis xyz="1 0 0"/></joint>
  <link name="right_wing">
    <inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.02 -0.13 0" rpy="0 0 0.2"/><geometry><box size="0.19 0.26 0.02"/></geometry><material name="feather"/></visual>
    <visual><origin xyz="0 -0.32 0" rpy="0 0 -0.5"/><geometry><box size="0.13 0.22 0.018"/></geometry><material name="tip"/></visual>
  </link>
  <joint name="right_shoulder" type="continuous"><parent link="body"/><child link="right_wing"/><origin xyz="0 -0.03 0.02"/><axis xyz="-1 0 0"/></joint>
</robot>
