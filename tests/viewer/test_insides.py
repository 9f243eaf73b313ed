from itertools import combinations

import numpy as np
import pygame
import pytest
from pygame import Rect

from bgswitch.scenarios.trace import SIGNAL
from bgswitch.selection import BasalGanglia, Link, Nucleus, make_selector, start
from bgswitch.viewer import circuit, learned
from bgswitch.viewer.canvas import Canvas
from bgswitch.viewer.insides import Insides

BOX, COLOURS = Rect(0, 0, 400, 338), ["#FF0000", "#00FF00"]


class Crowded(BasalGanglia):
    nuclei = (*BasalGanglia.nuclei, *(Nucleus(f"n{n}") for n in range(12)))
    links = (*BasalGanglia.links, *(Link("stn", f"n{n}", 0.1) for n in range(12)))


def rows_of(selector, rewards=()):
    switch, rows = start(selector, 2, seed=0), []
    switch.expect_rewards(0, 1)
    for index, reward in enumerate([np.nan, *rewards, np.nan]):
        switch.learn(0, reward)
        row = {"time": np.float64(index), "salience": np.ones(2), "gate": switch.advance([1, 1])[0]}
        row |= {SIGNAL + name: value[0] for name, value in switch.signals().items()}
        rows.append(tuple(value.copy() for value in row.values()))
    return np.array(rows, [(name, float, value.shape) for name, value in row.items()])


def pixels(selector, rows, colour):
    canvas, insides = Canvas(pygame.Surface(BOX.size), 1), Insides(selector, rows, BOX, COLOURS)
    insides.draw_still(canvas)
    insides.draw(canvas, rows, selector)
    return (pygame.surfarray.array3d(canvas.surface) == pygame.Color(colour)[:3]).all(axis=2)


@pytest.mark.parametrize("selector", [make_selector("basal-ganglia-2019"), Crowded()], ids=repr)
def test_every_nucleus_has_a_place_of_its_own_that_a_click_finds(selector):
    insides = Insides(selector, rows_of(selector), BOX, COLOURS)
    boxes = insides.picture.boxes
    assert [insides.nucleus_at(box.center) for box in boxes.values()] == list(selector.stimulable)
    assert all(map(BOX.contains, boxes.values()))
    assert not any(one.colliderect(other) for one, other in combinations(boxes.values(), 2))


@pytest.mark.parametrize(
    ("change", "colour"),
    [({"lesion_stn": 0.5}, circuit.LESION), ({"current_d1": 1}, circuit.CURRENT)],
)
def test_lesions_and_currents_show_and_cover_no_bar(change, colour):
    intact, rows = BasalGanglia(), rows_of(BasalGanglia())
    assert (
        pixels(intact.but(**change), rows, colour).sum() > 100 > pixels(intact, rows, colour).sum()
    )
    bars = [pixels(each, rows, COLOURS[0]) for each in (intact, intact.but(**change))]
    assert (bars[0] == bars[1]).all()


@pytest.mark.parametrize(("reward", "colour"), [(1, learned.BURST), (0, learned.DIP)])
def test_each_outcome_shows_as_a_burst_or_a_dip(reward, colour):
    selector = make_selector("lca", learning_rate=0.1)
    shown = pixels(selector, rows_of(selector, [reward] * 3), colour)[:, -learned.HEIGHT + 16 :]
    assert np.diff(shown.any(axis=1).astype(int)).clip(min=0).sum() == 3
