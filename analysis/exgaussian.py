"""Maximum-likelihood ex-Gaussian fits, of many samples at once.

The search is a damped Newton method on each standardised sample, in a = 1/σ, b = μ/σ and
r = σ/τ, where the derivatives are short.
"""

import numpy as np
from scipy.special import log_ndtr

from bgswitch.common.jit import Array

MIN_SAMPLE = 20
MAX_ROUNDS = 100
RATIO_RANGE = (0.01, 20.0)  # of σ/τ: beyond it a sample is an exponential or a Gaussian
TOLERANCE = 1e-5  # in log-likelihood


def fit_exgaussians(values: Array, sizes: Array) -> Array:
    """μ, σ and τ of each sample. `values` holds the samples one after another.

    A sample that is too small, or has no spread, gets NaN.
    """
    owner = np.repeat(np.arange(len(sizes)), sizes)
    count = np.maximum(sizes, 1)
    mean = np.bincount(owner, values, len(sizes)) / count
    sd = np.sqrt(np.bincount(owner, (values - mean[owner]) ** 2, len(sizes)) / count)
    usable = (sizes >= MIN_SAMPLE) & (sd > 1e-9)
    kept = usable[owner]
    a, b, r = _maximise((values - mean[owner])[kept] / sd[owner][kept], sizes[usable]).T
    result = np.full((len(sizes), 3), np.nan)
    result[usable] = np.column_stack([b / a, 1 / a, 1 / (a * r)]) * sd[usable, None]
    result[:, 0] += mean
    return result


def _maximise(x: Array, sizes: Array) -> Array:
    best = np.tile([1 / 0.6, -0.8 / 0.6, 0.6 / 0.8], (len(sizes), 1))
    if not len(sizes):
        return best
    score, slope, curvature = _derivatives(x, sizes, best)
    damping, active = np.full(len(sizes), 1e-3), np.arange(len(sizes))
    for _ in range(MAX_ROUNDS):
        step = _step(best[active], slope[active], curvature[active], damping[active])
        tried = best[active] + step
        tried[:, 0] = np.maximum(tried[:, 0], best[active, 0] / 4)
        tried[:, 2] = np.clip(np.maximum(tried[:, 2], best[active, 2] / 4), *RATIO_RANGE)
        found = _derivatives(x, sizes[active], tried)
        gain = found[0] - score[active]
        better = gain > 0
        for kept, new in zip((best, score, slope, curvature), (tried, *found), strict=True):
            kept[active[better]] = new[better]
        damping[active] *= np.where(better, 0.2, 10)
        going = np.abs(gain) > TOLERANCE
        x, active = x[np.repeat(going, sizes[active])], active[going]
        if not len(active):
            break
    return best


def _step(at: Array, slope: Array, curvature: Array, damping: Array) -> Array:
    ratio, push = at[:, 2], slope[:, 2]
    pinned = ((ratio <= RATIO_RANGE[0]) & (push < 0)) | ((ratio >= RATIO_RANGE[1]) & (push > 0))
    free = np.column_stack([np.ones((len(at), 2)), ~pinned])
    scale = free / np.sqrt(np.abs(np.diagonal(curvature, axis1=1, axis2=2)) + 1e-12)
    bends, axes = np.linalg.eigh(curvature * scale[:, :, None] * scale[:, None])
    along = np.einsum("sij,si->sj", axes, slope * scale) / (np.abs(bends) + damping[:, None])
    return scale * np.einsum("sij,sj->si", axes, along)


def _derivatives(x: Array, sizes: Array, at: Array) -> tuple[Array, Array, Array]:
    """Log-likelihood, gradient and Hessian. Each sample of `x` sums to 0."""
    a, b, r = at.T
    z = np.repeat(a, sizes) * x - np.repeat(b + r, sizes)
    log_cdf = log_ndtr(z)
    mills = np.exp(-z * z / 2 - log_cdf) / np.sqrt(2 * np.pi)
    bend = -mills * (z + mills)
    n, starts = sizes, np.cumsum(sizes) - sizes
    logs, m, mx, h, hx, hxx = (
        np.add.reduceat(term, starts)
        for term in (log_cdf, mills, mills * x, bend, bend * x, bend * x * x)
    )
    score = n * (np.log(a * r) + r * r / 2 + b * r) + logs
    slope = np.array([n / a + mx, n * r - m, n * (1 / r + r + b) - m])
    curvature = np.array(
        [[hxx - n / a**2, -hx, -hx], [-hx, h, n + h], [-hx, n + h, n * (1 - 1 / r**2) + h]]
    )
    return score, slope.T, curvature.T
