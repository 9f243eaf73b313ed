"""Gymnasium environments. Importing this package registers them."""

from gymnasium import register

register(
    "bgswitch/Foraging-v0",
    entry_point="bgswitch.envs.foraging.env:ForagingEnv",
    vector_entry_point="bgswitch.envs.foraging.vector:ForagingVectorEnv",
)
for name, task in {
    "Stroop": "stroop",
    "StroopSwitching": "stroop-switching",
    "Flanker": "flanker",
    "Simon": "simon",
    "StopSignal": "stop-signal",
    "GoNoGo": "go-nogo",
    "Dots": "dots",
    "Bandit": "bandit",
    "ProbabilisticSelection": "probabilistic-selection",
    "Trials": None,  # any task, given as `task`
}.items():
    arguments = {"task": task} if task else {}
    register(f"bgswitch/{name}-v0", "bgswitch.envs.trials.env:TrialEnv", kwargs=arguments)
