"""What is to be fitted: checked against the data before any work, and then carried out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from bgswitch.agent.front_ends import FrontEnd
from bgswitch.agent.front_ends.registry import make_front_end
from bgswitch.agent.trial_inputs import Channels
from bgswitch.analysis.reading import Data, Layout
from bgswitch.analysis.reading.cells import listed
from bgswitch.common.errors import InputError, require_range, unknown
from bgswitch.common.noise import seed_sequence
from bgswitch.envs.trials.stimulus import COLOURS
from bgswitch.selection import Selector, selector_names
from bgswitch.studies.fit import checks, tasks
from bgswitch.studies.fit.agents import AgentModel
from bgswitch.studies.fit.classify import DRAWS, MIXTURE, classify, require_numpyro
from bgswitch.studies.fit.comparison import Comparison
from bgswitch.studies.fit.conditions import labelled
from bgswitch.studies.fit.costs import COSTS
from bgswitch.studies.fit.estimation import QUICK, Budget
from bgswitch.studies.fit.linear import CONFLICT, EXPECTANCY
from bgswitch.studies.fit.model import FittedModel
from bgswitch.studies.fit.network import CONFLICT_NETWORK, EXPECTANCY_NETWORK
from bgswitch.studies.fit.results import Fit
from bgswitch.studies.fit.settings import plan_for, require_known
from bgswitch.studies.workers import Runner

MODELS: dict[str, FittedModel] = {
    model.name: model for model in (CONFLICT, EXPECTANCY, CONFLICT_NETWORK, EXPECTANCY_NETWORK)
}
MAX_DRAWS = 20_000


@dataclass(frozen=True)
class Request:
    """Each field is the command-line option of the same name. `settings` is `--set`."""

    layout: Layout
    models: Sequence[str] = ()
    selectors: Sequence[Selector] = ()
    front_end: str | FrontEnd | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    vary: Sequence[str] = ()
    cost: str | None = None
    group: bool = False
    colours: int | None = None
    draws: int = DRAWS
    quick: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        if not self.models and not self.selectors:
            names = ", ".join([*MODELS, MIXTURE])
            raise InputError(f"Say what to fit: --model ({names}), or --selector NAME.")
        for name in self.models:
            if name not in (*MODELS, MIXTURE):
                raise unknown("model", name, [*MODELS, MIXTURE, *selector_names()])
        asked = [*self.models, *(selector.name for selector in self.selectors)]
        if twice := {name for name in asked if asked.count(name) > 1}:
            raise InputError(f"{listed(sorted(twice))} is asked for twice.")
        if self.cost not in (None, *COSTS):
            raise unknown("cost", str(self.cost), COSTS)
        if self.group and self.cost == "likelihood":
            raise InputError(
                "--group fits averaged summaries, so its --cost is dmcfun, lee or means."
            )
        if MIXTURE in self.models:
            require_numpyro()
            if self.group or self.layout.by:
                raise InputError("The mixture takes neither --group nor --by. Use --where.")
        if not self.selectors and (self.front_end or self.colours is not None):
            raise InputError("--front-end and --colours are for a --selector, and there is none.")
        if MIXTURE not in self.models and self.draws != DRAWS:
            raise InputError(f"--draws is for --model {MIXTURE} alone.")
        if self.cost and asked == [MIXTURE]:
            raise InputError("The mixture is sampled, so it takes no --cost.")
        if self.colours is not None:
            require_range("--colours", self.colours, 2, len(COLOURS))
        require_range("--draws", self.draws, 10, MAX_DRAWS)
        seed_sequence(self.seed)

    def comparisons(self, trials: pd.DataFrame) -> list[Comparison]:
        """One for each cost. This is where the request is checked against the trials."""
        checks.require_enough(trials)
        models, factors = [MODELS[name] for name in self.models if name != MIXTURE], []
        if self.selectors:
            task = tasks.task_for(trials, self.colours)
            trials = tasks.with_targets(trials) if task.shows_reward else trials
            factors = [x for x in task.factors if x not in (*tasks.STIMULUS_COLUMNS, "congruency")]
            models += [self._agent(selector, task, trials) for selector in self.selectors]
        trials = labelled(trials, self.layout.by, factors)
        checks.require_few_conditions(trials)
        if self.models or self.cost == "lee":
            checks.require_sequences(trials)
        if self.selectors:
            tasks.stimuli(task, trials)
        require_known([*self.settings, *(key.partition(":")[0] for key in self.vary)], models)
        given = self.settings, self.vary, self.layout.by, QUICK if self.quick else Budget()
        plans = [plan_for(model, self._cost_of(model), *given) for model in models]
        costs = dict.fromkeys(plan.cost for plan in plans)
        return [
            Comparison([x for x in plans if x.cost == cost], trials, self.layout, self.group)
            for cost in costs
        ]

    def run(self, data: Data, comparisons: Sequence[Comparison], runner: Runner) -> Fit:
        parts = [comparison.run(runner, self.seed) for comparison in comparisons]
        if MIXTURE in self.models:
            parts.append(classify(data.trials, self.draws, self.seed, runner))
        about = {name: getattr(self, name) for name in ("seed", "quick", "group", "vary")}
        about |= {"set": dict(self.settings), "by": self.layout.by}
        return Fit(parts, {"reading": data.notes, "deadline": self.layout.deadline, **about})

    def _cost_of(self, model: FittedModel) -> str:
        for_agents = "dmcfun" if self.group else "likelihood"
        return self.cost or (for_agents if isinstance(model, AgentModel) else "lee")

    def _agent(self, selector: Selector, task: Any, trials: pd.DataFrame) -> AgentModel:
        front_end = self.front_end or tasks.default_front_end(task)
        if isinstance(front_end, str):
            front_end = make_front_end(front_end, restart=not selector.cleared_between_trials)
        front_end.require_task(task)
        if reason := selector.misfit(Channels.of(task, front_end, selector).names):
            raise InputError(reason)
        own = front_end.own_selector()
        if own.name == selector.name and not selector.model_fields_set:
            selector = own  # so that the parameters are in the front end's published units
        if "start_shape" in dict(selector) and "start_shape" not in selector.model_fields_set:
            selector = selector.but(start_shape=2.0)
        hurries = "instruction" in trials and trials["instruction"].nunique() > 1
        return AgentModel(front_end, selector, task, hurries)
