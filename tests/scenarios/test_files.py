import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgswitch.common.errors import InputError
from bgswitch.scenarios import load_scenario, scenario_names
from bgswitch.scenarios.files import build_scenario, scenario_path, to_toml
from bgswitch.scenarios.foraging import ForagingScenario

CHARGER = "[[resources]]\nname = 'charger'\nbehaviour = 'plug'\nat = [[0, 1.8]]\n"
BAD = {
    "duraton = 3": "There is no key 'duraton'. Did you mean 'duration'?",
    "Duration = 3": "Did you mean 'duration'?",
    "hunger = 0.3": "Did you mean 'needs.hunger'?",
    "[needs]\nhungr = 0.3": "Did you mean 'needs.hunger'?",
    'duration = "ten"': "duration should be a valid number, not 'ten'.",
    "duration = true": "duration should be a valid number, not True.",
    "duration = nan": "duration should be a finite number, not nan.",
    "duration = -1": "duration should be greater than or equal to 0.02, not -1.",
    "duration = 1e9": "duration should be less than or equal to 86400",
    "duration = 1,5": "as TOML: Expected newline or end of document after a statement (at line 1",
    "[arena]\nfood = [[9, 0]]": "food at [9.0, 0.0] is outside the arena: keep x within ±3.2",
    "[arena]\nwater = [[1.3, 0.9]]": "overlaps the obstacle at [1.3, 0.9]",
    "[arena]\nfood = [1, 0]": "arena.food[1] should be a list, not 1.",
    "": "has no keys",
    "[arena": "as TOML",
    'task = "strop"': "Did you mean 'stroop'?",
    "format = 3": "format should be less than or equal to 2",
    "[selector]\ndopamin = 0.1": "Did you mean 'selector.dopamine'?",
    'selector = "evil.py:Evil"': "never in a scenario",
    "[[changes]]\nselector = { dopamine = 7 }": "changes[1].selector.dopamine should be less",
    "[[changes]]\nat = 120\nplace = 'food'": "the run ends by 120 s",
    "[[changes]]\nposition = [1, 1]": "no `place`",
    "[[changes]]\nplace = 'fod'": "Did you mean 'food'?",
    "[[resources]]\nname = 'a'": "must have `need`, `behaviour` and `at`",
    "[[resources]]\nname = 'food'\nrate = 0.1": "needs.hunger_rate",
    f"{CHARGER}need = 'speed'": "the name 'speed' is taken",
    f"{CHARGER}need = '=1+1'": "a name is a letter",
    f"{CHARGER}need = 'hunger'\nstart = 0.4": "is declared before it",
    f"{CHARGER}need = 'b'\ncolour = 'red'": "as in '#E69F00'",
    f"{CHARGER}need = 'b'\n{CHARGER}need = 'c'": "the same name",
    f"{CHARGER}need = 'b'".replace("plug", "eat"): "its own behaviour",
    f"{CHARGER}need = 'b'".replace("plug", "idle"): "idle_share is a measure",
    f"{CHARGER}need = 'b'".replace("1.8", "9"): "charger at [0.0, 9.0] is outside",
    "".join(
        f"{CHARGER}need = 'n{n}'\n".replace("ger", str(n)).replace("ug", str(n)) for n in range(7)
    ): "8 needs",
    "behaviours = ['groom']": "--plugin",
    "a = " + "[" * 5000 + "]" * 5000: "nested",
    "a" + ".a" * 30 + " = 1": "nested",
}


@pytest.mark.parametrize(("text", "message"), BAD.items(), ids=[text[:30] for text in BAD])
def test_a_bad_file_gets_one_message_before_any_work(cli, tmp_path, text, message):
    (file := tmp_path / "bad.toml").write_text(text)
    status, output, error = cli("run", file, "--out", tmp_path / "out")
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert message in error
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", scenario_names())
def test_a_resolved_scenario_reads_back_the_same(name):
    scenario = load_scenario(name)
    assert build_scenario(tomllib.loads(to_toml(scenario))) == scenario


def test_a_file_as_windows_saves_it(tmp_path):
    text = scenario_path("foraging").read_text()
    (file := tmp_path / "mine.toml").write_text(f"\n\n{text}", "utf-8-sig", newline="\r\n")
    assert load_scenario(file) == load_scenario("foraging")
    file.write_text(text, "utf-16")
    with pytest.raises(InputError, match="save it as UTF-8"):
        load_scenario(file)


def test_a_scenario_never_runs_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("evil.py").write_text("open('ran', 'w')")
    for setting in "selector=evil.py:Evil", "selector.name=evil.py:Evil":
        with pytest.raises(InputError):
            load_scenario("foraging", [setting])
    assert not Path("ran").exists()


def test_a_files_parameters_apply_to_its_own_selector_only():
    table = {"selector": {"name": "basal-ganglia", "dopamine": 0.4, "gain": 2}}
    assert build_scenario(table, selector="basal-ganglia").selector.dopamine == 0.4
    assert build_scenario(table, selector="hysteresis").selector.gain == 1
    assert build_scenario(table, ["selector=lca", "selector.leak=.5"]).selector.leak == 0.5
    assert load_scenario("two-foods", selector="diffusion").selector.learning_rate > 0


def test_each_kind_of_scenario_has_its_default_selector_but_format_1_keeps_its_own(monkeypatch):
    monkeypatch.setattr(ForagingScenario, "default_selector", "lca")
    assert ForagingScenario.parse({}).selector.name == "lca"
    for table in {}, {"selector": {"gain": 1.5}}:
        assert build_scenario(table).selector.name == "lca"
        assert build_scenario(table | {"task": "simon"}).selector.name == "basal-ganglia"
        old = table | {"format": 1, "body": "kinematic"}
        assert build_scenario(old).selector.name == "basal-ganglia"


def test_setting_format_1_brings_back_its_defaults():
    old = load_scenario("predator", ["format=1", "body=kinematic"])
    assert (old.format, old.agent.exponent, old.effort.moving) == (2, 1, 0)


def _keys(table, prefix=""):
    for key, value in table.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from _keys(value, f"{prefix}{key}.")


VALUES = st.recursive(
    st.floats() | st.integers() | st.booleans() | st.text(max_size=5) | st.floats(0, 3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@pytest.mark.parametrize("name", ["foraging", "stroop", "flanker"])
@given(data=st.data())
def test_any_settings_give_a_scenario_that_reads_back_or_one_message(name, data):
    keys = sorted(_keys(load_scenario(name).model_dump()))
    for _ in range(10):
        settings = data.draw(st.dictionaries(st.sampled_from(keys), VALUES, min_size=1, max_size=2))
        try:
            scenario = load_scenario(name, settings)
        except InputError as error:
            assert "\n" not in str(error)
        else:
            assert build_scenario(tomllib.loads(to_toml(scenario))) == scenario
