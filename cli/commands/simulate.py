from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bgswitch.cli import options

Task = Annotated[str, Argument(metavar="TASK", help="The scenario of a reaction-time task.")]


def command(
    task: Task,
    participants: Annotated[int, Option(metavar="N", help="How many people to simulate.")] = 20,
    selector: options.SelectorName = None,
    seed: options.Seed = None,
    settings: options.CohortSettings = None,
    out: options.Out = None,
) -> None:
    """Simulate a cohort of people who differ, from a scenario or a fit, and write their trials."""
    from bgswitch.common.output import new_folder, writing
    from bgswitch.scenarios import load_scenario
    from bgswitch.scenarios.cohort import simulate_cohort, write_cohort

    scenario = load_scenario(task, settings, selector, seed)
    folder = new_folder(out, f"simulate-{Path(task).stem}")
    with writing(folder) as staging:
        trials, people = simulate_cohort(scenario, participants, scenario.seed, label="Simulating")
        write_cohort(staging, scenario, trials, people)
    print(
        f"{participants:,} simulated people, {len(trials) // participants:,} trials each: "
        f"{trials['correct'].mean():.1%} correct, mean time {1000 * trials['rt'].mean():.0f} ms."
    )
    print(f"Saved in {folder}")
