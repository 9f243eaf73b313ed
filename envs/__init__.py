"""Gymnasium environments. Importing this package registers them."""

from gymnasium import register

register(
    "bgswitch/Foraging-v0",
    entry_point="bgswitch.envs.foraging.env:ForagingEnv",
    vector_entry_point="bgswitch.envs.foraging.vector:ForagingVectorEnv",
)
register("bgswitch/Stroop-v0", entry_point="bgswitch.envs.trials.env:StroopEnv")
register("bgswitch/Flanker-v0", entry_point="bgswitch.envs.trials.env:FlankerEnv")
