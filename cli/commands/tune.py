from bgswitch.cli import options
from bgswitch.cli.show import print_table


def command(
    scenario: options.ScenarioName,
    selector: options.SelectorName = None,
    quick: options.QuickTuning = False,
    settings: options.Settings = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
) -> None:
    """Tune a selector for a foraging scenario, and write a scenario.toml that `run` takes."""
    from bgswitch.studies.benchmark.one_scenario import plan_tuning, tune_as_planned
    from bgswitch.studies.journal import open_journal
    from bgswitch.studies.workers import Workers

    loaded, plan = plan_tuning(scenario, selector, quick, settings or (), seed or 0)
    with open_journal(out, "tune", (loaded, plan), Workers(jobs, scheduler)) as journal:
        tuned = tune_as_planned(loaded, plan, journal)
        with journal.writing() as staging:
            tuned.write_files(staging)
    values, scores = tuned.parameters[["parameter", "default", "tuned"]], tuned.well_being
    print_table([["parameter", "before", "tuned"], *values.to_numpy()])
    print(f"\nWell-being on {scores['n'].iloc[0]} fresh seeds, with the {tuned.body} body:")
    rows = scores.itertuples()
    print_table(
        (name, f"{mean:.3f}", f"({low:.3f} to {high:.3f})") for name, mean, low, high, _ in rows
    )
    print(f"Saved in {journal.folder / 'scenario.toml'}")
