"""What the report calls each measure, and what each test asks."""

DEMANDS = {  # each built-in world, and what it asks of a selector
    "buridan": "finish a meal",
    "ambush": "flee in time",
    "chores": "serve six needs",
    "glimpses": "keep a goal in mind",
    "murky": "weigh noisy evidence",
    "patches": "leave a spent meal",
    "windfalls": "seize a chance",
    "risk": "dare only in need",
    "foraging": "explore, feed and flee",
}
ORIGINS = {
    "basal-ganglia": "It is the published circuit of 2002.",
    "basal-ganglia-contrast": "It is this project's own, and was designed after the published "
    "circuit had failed with three or more needs.",
    "learned": "Beside this tuning, it was trained at length in the built-in worlds, in other "
    "arenas. It shows what is attainable there, and is no equal rival.",
}
LABELS = {
    "well_being": "well-being",
    "survived": "survived",
    "dithers_per_min": "dithers a minute",
    "switches_per_min": "switches a minute",
    "interruption_s": "interruption (s)",
    "interruption_high_need_s": "at high need (s)",
    "false_alarm_rate": "false alarms a whim",
    "stalled_share": "time stalled",
    "flickers_per_min": "flickers a minute",
    "threats_missed": "threats missed",
    "dots_points_per_min": "right less wrong, a minute",
    "dots_accuracy": "accuracy",
    "dots_decision_time_s": "decision time (s)",
    "idle_share": "time doing nothing",
    "vigour": "vigour",
    "unclean_share": "time distorted or multiple",
    "floor": "floor",
    "switching_time_s": "switching time (s)",
    "latency_s": "time to the new gate (s)",
    "clean_share": "clean",
    "distorted_share": "distorted",
    "multiple_share": "multiple",
    "none_share": "none",
    "lead_needed": "lead needed",
    "after_short_bout_s": "delay after 1 s (s)",
    "after_long_bout_s": "delay after 10 s (s)",
    "stronger_share": "time on the stronger",
    "r_squared": "R²",
    "exponent": "exponent",
    "six_condition_r": "correlation with people",
    "six_condition_errors": "errors",
    "six_condition_omissions": "omissions",
    "long_soa_wrong": "wrong at long leads",
}
SCORECARD = ("survived", "dithers_per_min", "interruption_s", "false_alarm_rate", "stalled_share")
OWN_SCENARIO = ("well_being", "survived", "dithers_per_min", "stalled_share")

TESTS = {  # title, question, measures
    "buridan": (
        "Buridan's ass",
        "Two troughs, equal needs, and nothing but the selector to make a meal last.",
        ("dithers_per_min", "survived", "flickers_per_min", "stalled_share"),
    ),
    "ambush": (
        "Ambush",
        "Predators from 0.9 to 1.9 m away, among whims. Waiting to be sure can be fatal. "
        "A predator that is never fled counts as its whole planned stay.",
        ("survived", "well_being", "interruption_s", "false_alarm_rate"),
    ),
    "foraging": (
        "Foraging",
        "Needs, obstacles, the predator, whims and noisy senses together.",
        ("well_being", "survived", "switches_per_min", "stalled_share"),
    ),
    "chores": (
        "Chores",
        "Six needs, which rise at unequal rates.",
        ("well_being", "stalled_share", "survived", "dithers_per_min"),
    ),
    "glimpses": (
        "Glimpses",
        "Each trough drops out of sight for about 0.3 s, every 1.8 s, and a near one bids no more.",
        ("well_being", "dithers_per_min", "survived", "flickers_per_min"),
    ),
    "murky": (
        "Murky",
        "A threat's size is noisy at every step, so that no one glance tells the predator from a "
        "whim, or from nothing.",
        ("well_being", "survived", "interruption_s", "flickers_per_min"),
    ),
    "patches": (
        "Patches",
        "Food runs out as it is eaten, and the other patch has grown back.",
        ("well_being", "survived", "stalled_share", "switches_per_min"),
    ),
    "windfalls": (
        "Windfalls",
        "Ordinary meals are slow. Rich fruit falls about every 26 s, and is gone after 6.",
        ("well_being", "survived", "switches_per_min", "dithers_per_min"),
    ),
    "risk": (
        "Risk",
        "The safe food cannot quite keep up with hunger, and a meal of the rich food can be fatal.",
        ("well_being", "survived", "stalled_share", "switches_per_min"),
    ),
    "floor": (
        "A floor",
        "The least lone salience at which anything is chosen within 5 s. At 0 there is no floor: "
        "the selector acts on nothing.",
        ("floor",),
    ),
    "switching": (
        "Switching time",
        "After 2 s at (0.5, 0) the saliences become (0.2, 0.7). Switching time runs from the old "
        "gate leaving full to the new one reaching it, to within 2 ms.",
        ("switching_time_s", "latency_s"),
    ),
    "distortion": (
        "Distortion",
        "The state of the switch 2 s from rest, over all pairs of two saliences, and the share of "
        "that map in each state. The maps are for default parameters.",
        ("clean_share", "distorted_share", "multiple_share", "none_share"),
    ),
    "hysteresis": (
        "Hysteresis",
        "The lead that a challenger needs to hold the switch 2 s later, against a 2 s bout at 0.5. "
        "Leads are 0.01 apart.",
        ("lead_needed",),
    ),
    "interruption": (
        "Interruption after a short and a long bout",
        "A salience of 1 joins an incumbent of 0.5. A miss counts as 5 s.",
        ("after_short_bout_s", "after_long_bout_s"),
    ),
    "noise": (
        "Noise",
        "Saliences of 0.6 and 0.5, each with Gaussian noise of SD 0.1 that is new every 20 ms.",
        ("switches_per_min", "stronger_share"),
    ),
    "pieron": (
        "Piéron's law",
        "How well time = floor + scale × salience^−exponent fits the time to choose a lone "
        "salience from 0.3 to 1. A selector whose time does not vary has no fit.",
        ("r_squared", "exponent"),
    ),
    "dots": (
        "Moving dots",
        "Noisy evidence for one of two directions, which is diffusion's home ground. Each selector "
        "is tuned anew, with the scale of its input, for right less wrong answers a minute.",
        ("dots_points_per_min", "dots_accuracy", "dots_decision_time_s"),
    ),
    "stroop": (
        "The Stroop task",
        "Each selector behind Model 1's front end: the correlation of its six mean times with "
        "people's, and its wrong responses when the word leads the colour by 1 to 2 s. Tuning was "
        "for foraging, not for this.",
        ("six_condition_r", "long_soa_wrong", "six_condition_errors", "six_condition_omissions"),
    ),
}
