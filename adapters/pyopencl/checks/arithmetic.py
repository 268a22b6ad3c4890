"""Arithmetic on arrays of one type, against NumPy."""

import operator
from typing import Any

import numpy as np
import pyopencl.array as cla
from kit import expect, expect_array, expect_elements, offered, queue
from pyopencl.array import to_device
from samples import guarded, numbers, sent, with_guards

CLOSE = 1e-5
RING = (operator.add, operator.sub, operator.mul)
BITWISE = (operator.and_, operator.or_, operator.xor)
RING_IN_PLACE: tuple[Any, ...] = (operator.iadd, operator.isub, operator.imul)
BITWISE_IN_PLACE: tuple[Any, ...] = (operator.iand, operator.ior, operator.ixor)
COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)


def sum_of_two_arrays(dtype: str, length: str) -> None:
    left, right = np.arange(2 * int(length)).astype(dtype).reshape(2, -1)

    expect_array("a + b", to_device(queue(), left) + to_device(queue(), right), left + right)


def sum_of_long_arrays(length: str) -> None:
    sum_of_two_arrays("int32", length)


def operators_on_two_arrays(dtype: str, length: str) -> None:
    left, right = numbers(dtype, int(length)), numbers(dtype, int(length), seed=1)

    for apply in RING:
        expect_array(apply.__name__, apply(guarded(left)[1], sent(right)), apply(left, right), CLOSE)


def operators_on_doubles(dtype: str) -> None:
    operators_on_two_arrays(dtype, "33")
    division(dtype)


def operators_with_a_scalar(dtype: str) -> None:
    host = numbers(dtype, 33)
    scalar = host[0]

    for apply in RING:
        expect_array(f"{apply.__name__} of a, s", apply(sent(host), scalar), apply(host, scalar), CLOSE)
        expect_array(f"{apply.__name__} of s, a", apply(scalar, sent(host)), apply(scalar, host), CLOSE)


def device_scalar_is_broadcast() -> None:
    host = numbers("int32", 33)
    array = sent(host)

    expect_array("a - a[5]", array - array[5], host - host[5])
    expect_array("a[5] * a", array[5] * array, host[5] * host)


def operators_in_place_keep_to_their_view(dtype: str) -> None:
    host, other = numbers(dtype, 33, below=9), numbers(dtype, 33, seed=1, below=9)
    whole, view = guarded(host)

    for apply in RING_IN_PLACE:
        view = apply(apply(view, sent(other)), other[0])
        host = apply(apply(host, other), other[0])
        expect_array(f"the whole after {apply.__name__}", whole, with_guards(host), CLOSE)


def division(dtype: str) -> None:
    left, right = numbers(dtype, 33), numbers(dtype, 33, seed=1)
    divided = sent(left)
    divided /= sent(right)

    expect_array("a / b", sent(left) / sent(right), left / right, CLOSE)
    expect_array("a / s", sent(left) / right[0], left / right[0], CLOSE)
    expect_array("s / b", left[0] / sent(right), left[0] / right, CLOSE)
    expect_array("a /= b", divided, left / right, CLOSE)


def division_by_its_older_names() -> None:
    host = numbers("float32", 33)

    expect_array("__div__", offered(sent(host), "__div__")(host[0]), host / host[0], CLOSE)
    expect_array("__rdiv__", offered(sent(host), "__rdiv__")(host[0]), host[0] / host, CLOSE)


def signs(dtype: str) -> None:
    host = numbers(dtype, 33) - np.dtype(dtype).type(50)

    for apply in (operator.neg, operator.pos, operator.abs):
        expect_array(apply.__name__, apply(sent(host)), apply(host), CLOSE)


def powers(dtype: str) -> None:
    base, exponent = numbers(dtype, 33, below=5), numbers(dtype, 33, seed=1, below=4)

    expect_array("a ** b", sent(base) ** sent(exponent), base**exponent, 1e-4)
    expect_array("a ** 2", sent(base) ** 2, base**2, 1e-4)
    expect_array("2 ** b", 2 ** sent(exponent), 2**exponent, 1e-4)


def power_of_integers() -> None:
    host = numbers("int32", 33)

    expect_array("a ** 2", sent(host) ** 2, host**2)


def mul_add() -> None:
    left, right = numbers("float32", 33), numbers("float32", 33, seed=1)

    expect_array("mul_add", sent(left).mul_add(2, sent(right), -0.5), 2 * left - 0.5 * right, CLOSE)


def bitwise_operators(dtype: str) -> None:
    left, right = numbers(dtype, 33), numbers(dtype, 33, seed=1)

    expect_array("~a", ~sent(left), ~left)
    for apply in BITWISE:
        expect_array(f"{apply.__name__} of a, b", apply(sent(left), sent(right)), apply(left, right))
        expect_array(f"{apply.__name__} of a, s", apply(sent(left), right[0]), apply(left, right[0]))


def bitwise_operators_in_place() -> None:
    host, other = numbers("int32", 33), numbers("int32", 33, seed=1)

    for apply in BITWISE_IN_PLACE:
        for name, operand, oracle in (("an array", sent(other), other), ("a scalar", other[0], other[0])):
            whole, view = guarded(host)
            apply(view, operand)
            expect_array(f"{apply.__name__} with {name}", whole, with_guards(apply(host.copy(), oracle)))


def comparisons_with_special_values() -> None:
    values = np.array([-np.inf, -1, -0.0, 0, 1, np.inf, np.nan], np.float32)
    left, right = np.repeat(values, 7), np.tile(values, 7)

    for apply in COMPARISONS:
        expect_array(f"{apply.__name__} of a, b", apply(sent(left), sent(right)), apply(left, right).astype(np.int8))
        expect_array(f"{apply.__name__} of a, 1", apply(sent(left), 1), apply(left, 1).astype(np.int8))


def equality_of_complex_arrays() -> None:
    left, right = numbers("complex64", 33, below=3), numbers("complex64", 33, seed=1, below=3)

    expect_elements("a == b", sent(left) == sent(right), left == right)


def infinities_and_nans_propagate() -> None:
    values = np.array([-np.inf, 0, 2, np.inf, np.nan], np.float32)
    left, right = np.repeat(values, 5), np.tile(values, 5)

    with np.errstate(all="ignore"):
        for apply in (*RING, operator.truediv):
            expect_array(apply.__name__, apply(sent(left), sent(right)), apply(left, right), CLOSE)
        expect_array("maximum", cla.maximum(sent(left), sent(right)), np.maximum(left, right))
        expect_array("minimum", cla.minimum(sent(left), sent(right)), np.minimum(left, right))


def negation_keeps_the_sign_of_zero() -> None:
    expect("the sign bit of -0.0", bool(np.signbit((-sent(np.zeros(1, np.float32))).get()[0])), True)


def parts_of_complex_numbers(dtype: str) -> None:
    host = numbers(dtype, 33)
    array = guarded(host)[1]

    expect_array("real", array.real, host.real)
    expect_array("imag", array.imag, host.imag)
    expect_array("conj", array.conj(), host.conj())
    expect_array("conjugate", array.conjugate(), host.conj())


def if_positive_chooses() -> None:
    criterion, then, otherwise = (numbers("int32", 33, seed, below=4) - 2 for seed in range(3))
    expected = np.where(criterion > 0, then, otherwise)
    whole, out = guarded(np.zeros(33, np.int32))

    cla.if_positive(sent(criterion), sent(then), sent(otherwise), out=out)

    expect_array("out and its guards", whole, with_guards(expected))
    expect_array("a new result", cla.if_positive(sent(criterion), sent(then), sent(otherwise)), expected)
