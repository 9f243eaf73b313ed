from dataclasses import replace

import pandas as pd
import pytest

from bgswitch.agent.front_ends import make_front_end
from bgswitch.studies.reproduce import runner, stroop_runs
from bgswitch.studies.reproduce.claims import model_1

THESIS = [claim for claim in runner.all_claims().values() if claim.source.startswith("Stafford")]
KNOWN_TO_DIFFER = {"cohen-soa-usual-bias", "model-2-soa"}


@pytest.mark.parametrize("claim", THESIS, ids=lambda claim: claim.name)
def test_each_claim_keeps_its_verdict(claim):
    found = claim.measure()
    assert found.holds == (claim.name not in KNOWN_TO_DIFFER), found.measured
    assert found.holds or claim.note
    assert "nan" not in found.measured


def test_the_shared_criteria_can_fail():
    assert not stroop_runs.six_conditions(make_front_end("model-1", word_practice=1)).holds
    assert not stroop_runs.plateau(make_front_end("cohen", bias=-4.9)).holds


def test_the_command_writes_verdicts_figures_and_a_report(cli, tmp_path):
    status, output, _ = cli(
        "reproduce", "cohen-table-a1", "model-2-soa", "--out", tmp_path, "--jobs", 1
    )
    table = pd.read_csv(tmp_path / "claims.csv")
    assert status == 0 and "differs" in output
    assert list(table.columns) == ["claim", "source", "expected", "measured", "verdict"]
    assert list(table["verdict"]) == ["reproduced", "differs"]
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("<img") == 2
    assert len(list((tmp_path / "figures").iterdir())) == 2


def test_claims_are_found_by_their_first_words_or_suggested(cli):
    assert len(runner.find_claims(["Model-1", "model-1-soa"])) == 3
    status, _, errors = cli("reproduce", "cohen-table-1")
    assert status == 2 and "cohen-table-a1" in errors


def test_a_missing_extra_stops_only_its_own_claim(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(model_1, "soa", replace(model_1.soa, extra=("bayes", "no_such_module")))
    status, output, _ = cli(
        "reproduce", "model-1-soa", "switch-cost", "--out", tmp_path, "--jobs", 1
    )
    assert status == 0 and 'pip install ".[bayes]"' in output
    assert list(pd.read_csv(tmp_path / "claims.csv")["verdict"]) == ["not run", "reproduced"]
