"""The functions of pyopencl.clmath, against Python's and NumPy's."""

import math
from collections.abc import Callable

import numpy as np
from kit import expect_array, expect_elements, expect_that
from pyopencl import clmath
from samples import guarded, sent

CLOSE = 1e-5
FRACTIONS = np.linspace(0.05, 0.45, 33)
MIXED = np.array([-7.75, -2.5, -0.5, 0.25, 0.5, 1.5, 2.5, 6.125])
ARGUMENTS = {"acosh": 1 + FRACTIONS} | dict.fromkeys(
    ["cbrt", "ceil", "fabs", "floor", "ilogb", "logb", "rint", "round", "trunc"], MIXED
)
# The others have namesakes in math.
ORACLES: dict[str, Callable[[float], float]] = {
    "acospi": lambda x: math.acos(x) / math.pi,
    "asinpi": lambda x: math.asin(x) / math.pi,
    "atanpi": lambda x: math.atan(x) / math.pi,
    "cbrt": np.cbrt,
    "cospi": lambda x: math.cos(x * math.pi),
    "exp10": lambda x: 10**x,
    "exp2": np.exp2,
    "ilogb": lambda x: math.frexp(x)[1] - 1,
    "logb": lambda x: math.frexp(x)[1] - 1,
    "rint": np.rint,
    "round": lambda x: math.trunc(x + math.copysign(0.5, x)),
    "sinpi": lambda x: math.sin(x * math.pi),
    "tanpi": lambda x: math.tan(x * math.pi),
    "tgamma": math.gamma,
}


def function_of_one_array(name: str) -> None:
    host = ARGUMENTS.get(name, FRACTIONS).astype(np.float32)
    oracle = ORACLES.get(name) or getattr(math, name)

    got = getattr(clmath, name)(guarded(host)[1])

    expect_elements(name, got, np.array([oracle(float(x)) for x in host], float), CLOSE)


def function_of_complex_numbers(name: str) -> None:
    host = (MIXED + 1j * MIXED[::-1]).astype(np.complex64) / np.float32(4)

    expect_array(name, getattr(clmath, name)(sent(host)), getattr(np, name)(host), 1e-4)


def functions_of_two_arrays() -> None:
    left, right = MIXED.astype(np.float32), np.roll(MIXED, 2).astype(np.float32)

    expect_array("atan2", clmath.atan2(sent(left), sent(right)), np.arctan2(left, right), CLOSE)
    expect_array("atan2pi", clmath.atan2pi(sent(left), sent(right)), np.arctan2(left, right) / np.pi, CLOSE)
    expect_array("fmod", clmath.fmod(sent(left), sent(right)), np.fmod(left, right), CLOSE)


def frexp_and_ldexp_are_inverses() -> None:
    host = MIXED.astype(np.float32)

    significands, exponents = clmath.frexp(sent(host))

    expect_array("the significands", significands, np.frexp(host)[0])
    expect_array("the exponents", exponents, np.frexp(host)[1])
    expect_array("ldexp", clmath.ldexp(significands, exponents), host)


def modf_splits() -> None:
    host = MIXED.astype(np.float32)

    fractions, wholes = clmath.modf(sent(host))

    expect_array("the fractions", fractions, np.modf(host)[0])
    expect_array("the whole parts", wholes, np.modf(host)[1])


def nan_gives_nans() -> None:
    got = clmath.nan(sent(np.arange(4, dtype=np.uint32))).get()

    expect_that("the result", np.isnan(got).all(), "NaNs", got)


def remainder_takes_the_wider_type() -> None:
    left, right = np.float32([7, 9.5]), np.float64([2, 4])

    expect_array("fmod", clmath.fmod(sent(left), sent(right)), np.fmod(left, right), CLOSE)
