import json

import numpy as np
import pandas as pd
import pytest

from bgswitch.studies.fit import classify
from bgswitch.studies.fit.simulated import mixed_group

mixture = pytest.importorskip("bgswitch.studies.fit.mixture", exc_type=ImportError)


@pytest.fixture
def lab(tmp_path):
    mixed_group(3, 3).to_csv(tmp_path / "lab.csv", index=False)
    return ("fit", tmp_path / "lab.csv", "--model", "mixture", "--out", tmp_path / "out")


def test_the_mixture_tells_the_two_kinds_apart(cli, lab):
    assert cli(*lab, "--repetition", "repetition")[0] == 0
    chance = pd.read_csv(lab[-1] / "participants.csv")["p_expectancy"]
    assert list(chance > 0.5) == [False] * 3 + [True] * 3
    assert json.loads((lab[-1] / "fit.json").read_text())["mixture"]["r_hat"] < 1.05
    assert (lab[-1] / "mixture.png").is_file()


@pytest.mark.parametrize(
    "checks", [(1.2, 500, 0), (float("nan"), 500, 0), (1, 20, 0), (1, 500, 50)]
)
def test_a_failed_fit_is_kept_and_marked(cli, lab, monkeypatch, checks):
    people = pd.DataFrame({"participant": list("123456"), "p_expectancy": 0.4})
    draws = pd.DataFrame({"chain": [1, 2]})
    failed = mixture.Posterior(people, draws, *checks, 1200, np.full((2, 6 * 240), 0.5), draws)
    monkeypatch.setattr(mixture, "sample", lambda *_, **__: failed)
    status, out, err = cli(*lab, "--jobs", 1)
    assert status == 1 and "did not converge" in err and "lean to" not in out
    for name in "participants", "mixture", "mixture_samples":
        assert not pd.read_csv(lab[-1] / f"{name}.csv")["converged"].any()
    assert json.loads((lab[-1] / "fit.json").read_text())["mixture"]["converged"] is False
    status, _, err = cli(*lab, "--jobs", 1)
    assert status == 1 and "Reusing 1 saved job" in err


def test_without_numpyro_the_message_gives_the_command(cli, lab, monkeypatch):
    monkeypatch.setattr(classify, "find_spec", lambda name: None)
    status, _, err = cli(*lab)
    assert status == 2 and 'pip install ".[bayes]"' in err
