"""Generators of random numbers. Each bound on a statistic lies over six standard errors out."""

from typing import Any

import numpy as np
import pyopencl.array as cla
from kit import context, expect, expect_array, expect_that, queue
from pyopencl import clrandom, cltypes
from samples import sent

COUNT = 1001


def _generator(name: str, seed: int = 1) -> Any:
    return getattr(clrandom, f"{name.title()}Generator")(context(), seed=seed)


def _expect_uniform(subject: str, array: Any, low: int, high: int) -> None:
    shares = (array.get().astype(float) - low) / (high - low)
    expect_that(f"the range of {subject}", shares.min() >= 0 and shares.max() <= 1, "within the bounds", shares)
    expect_that(f"the quartiles of {subject}", _near(np.quantile(shares, [0.25, 0.75]), [0.25, 0.75], 0.1), "even")


def _near(got: Any, expected: Any, distance: float) -> bool:
    return bool(np.allclose(got, expected, rtol=0, atol=distance))


def uniform_numbers(name: str, dtype: str) -> None:
    generator, filled = _generator(name), sent(np.full(COUNT, -1, dtype))

    generator.fill_uniform(filled, a=100, b=900)
    made = generator.uniform(queue(), COUNT, dtype, a=100, b=900)

    _expect_uniform("fill_uniform", filled, 100, 900)
    _expect_uniform("uniform", made, 100, 900)
    expect_that("the second draw", len(np.intersect1d(made.get()[:9], filled.get()[:9])) < 5, "other numbers")


def normal_numbers(name: str) -> None:
    generator, filled = _generator(name), sent(np.full(COUNT, np.nan, np.float32))

    generator.fill_normal(filled, mu=5, sigma=2)
    made = generator.normal(queue(), COUNT, np.float32, mu=5, sigma=2)

    for subject, host in (("fill_normal", filled.get()), ("normal", made.get())):
        expect_that(f"the moments of {subject}", _near([host.mean(), host.std()], [5, 2], 0.4), "near 5 and 2")


def seed_decides_the_numbers() -> None:
    first, again, other = (_generator("philox", seed).uniform(queue(), 33, np.float32).get() for seed in (1, 1, 2))

    expect_array("the same seed", again, first)
    expect("another seed gives the same", bool((other == first).all()), False)


def default_generator() -> None:
    filled = cla.zeros(queue(), COUNT, np.float32)

    clrandom.fill_rand(filled, a=2, b=3)

    _expect_uniform("fill_rand", filled, 2, 3)
    _expect_uniform("rand", clrandom.rand(queue(), COUNT, np.float32, a=-4, b=4), -4, 4)


def wide_integers_keep_their_bounds() -> None:
    host = _generator("philox").uniform(queue(), COUNT, np.int64, a=0, b=3 * 10**9).get()

    expect_that("the range", host.min() >= 0 and host.max() < 3 * 10**9, "within the bounds", host)


def every_vector_is_filled(vector: str) -> None:
    array = sent(np.zeros(32, getattr(cltypes, vector)))

    _generator("philox").fill_uniform(array, a=1, b=2)

    expect("the vectors left unfilled", int((array.get()["y"] == 0).sum()), 0)
