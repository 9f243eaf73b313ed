"""A sweep's figure: curves for one key, heat maps for two."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bgswitch.analysis.figures import literal, panels
from bgswitch.analysis.intervals import t_interval

MOST_PANELS, MOST_TICKS = 6, 11


def sweep_figure(table: pd.DataFrame, keys: Sequence[str], headlines: Sequence[str]) -> Figure:
    numeric = table.drop(columns=[*keys, "seed"]).select_dtypes("number").dropna(axis=1, how="all")
    measures = ([name for name in headlines if name in numeric] or list(numeric))[:MOST_PANELS]
    columns = int(np.clip(len(measures), 1, 3))
    figure, axes = panels(max(-(-len(measures) // columns), 1), columns)
    for ax, measure in zip(axes, measures, strict=False):
        if len(keys) > 1:
            _heat_map(ax, table, keys, measure)
        else:
            _curve(ax, table, keys[0] if keys else "seed", measure)
    for ax in axes[len(measures) :]:
        ax.axis("off")
    title = f"Mean of {table['seed'].nunique()} seeds" + ", with 95% intervals" * (len(keys) == 1)
    over = f", and over {', '.join(keys[2:])}" if keys[2:] else ""
    figure.suptitle(literal(f"{title}{over} (simulated)") if measures else "Every run failed")
    return figure


def _curve(ax: Any, table: pd.DataFrame, key: str, measure: str) -> None:
    ordered = table[key].dtype.kind in "if"
    groups = table.groupby(key, sort=ordered)[measure]
    mean = groups.mean()
    reach = t_interval(mean, groups.sem(), groups.count() - 1)["ci_high"] - mean
    x = mean.index if ordered else range(len(mean))
    ax.errorbar(x, mean, reach.fillna(0), fmt="o-" if ordered else "o", capsize=3)
    if not ordered:
        _ticks(ax.xaxis, mean.index)
    ax.set(xlabel=literal(key), ylabel=measure)


def _heat_map(ax: Any, table: pd.DataFrame, keys: Sequence[str], measure: str) -> None:
    means = table.groupby(list(keys[:2]))[measure].mean().unstack(0)
    ax.figure.colorbar(ax.imshow(means, origin="lower", aspect="auto", cmap="cividis"), ax=ax)
    _ticks(ax.xaxis, means.columns)
    _ticks(ax.yaxis, means.index)
    ax.set(xlabel=literal(keys[0]), ylabel=literal(keys[1]), title=measure)


def _ticks(axis: Any, values: pd.Index) -> None:
    places = range(0, len(values), -(-len(values) // MOST_TICKS))
    labels = [literal(f"{v:.4g}" if isinstance(v, float) else str(v)[:24]) for v in values[places]]
    slanted = axis.axis_name == "x" and sum(map(len, labels)) > 30
    axis.set_ticks(places, labels, **({"rotation": 30, "ha": "right"} if slanted else {}))
