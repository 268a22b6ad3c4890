"""Operands of different types, against NumPy's rules of promotion."""

import numpy as np
import pyopencl.array as cla
from kit import expect, expect_array, expect_elements
from samples import numbers, sent

CLOSE = 1e-5


def sum_of_mixed_arrays(left_type: str, right_type: str) -> None:
    left, right = numbers(left_type, 33), numbers(right_type, 33, seed=1)

    expect_array("a + b", sent(left) + sent(right), left + right, CLOSE)
    expect_array("a - b", sent(left) - sent(right), left - right, CLOSE)


def integer_scalar_promotes_as_in_numpy(dtype: str) -> None:
    host = numbers(dtype, 33)

    for scalar in (3, 100_000, np.int32(100_001), np.int64(2**40)):
        try:
            expected = host + scalar
        except OverflowError:  # NumPy 2 refuses a Python integer that the array's type cannot hold.
            continue
        expect_array(f"a + {scalar}", sent(host) + scalar, expected)


def python_scalar_keeps_single_precision() -> None:
    host = numbers("float32", 33)

    expect_array("a * 3", sent(host) * 3, host * 3)
    expect_array("0.5 + a", 0.5 + sent(host), 0.5 + host)


def complex_scalar_keeps_single_precision() -> None:
    host = numbers("float32", 33)

    expect_array("a * 2j", sent(host) * 2j, host * 2j, CLOSE)


def fractions_make_integers_floats() -> None:
    host = numbers("int32", 33)

    expect_array("a * 2.5", sent(host) * 2.5, host * 2.5)
    expect_array("a / b", sent(host) / sent(host[::-1].copy()), host / host[::-1], CLOSE)


def equal_scalars_of_two_types_promote_apart() -> None:
    host = numbers("int32", 33)

    expect("the type of a * 77", (sent(host) * 77).dtype, (host * 77).dtype)
    expect("the type of a * 77.0 after it", (sent(host) * 77.0).dtype, (host * 77.0).dtype)


def neutral_scalar_still_promotes() -> None:
    host = numbers("int32", 33)

    expect("the type of a + 0.0", (sent(host) + 0.0).dtype, (host + 0.0).dtype)
    expect("the type of a / 1", (sent(host) / 1).dtype, (host / 1).dtype)


def unsigned_scalar_is_subtracted() -> None:
    host = numbers("int32", 33)

    with np.errstate(over="ignore"):
        expect_array("a - uint8(3)", sent(host) - np.uint8(3), host - np.uint8(3))


def unsigned_array_is_subtracted_in_place() -> None:
    left, right = numbers("int32", 33), numbers("uint8", 33, seed=1)
    array = sent(left)

    array -= sent(right)

    expect_array("a -= b", array, left - right)


def difference_of_unsigned_arrays() -> None:
    right = numbers("uint32", 33)

    expect_array("a - b", sent(3 * right) - sent(right), 2 * right)


def signed_times_unsigned() -> None:
    left, right = -numbers("int32", 33), numbers("uint32", 33, seed=1)

    expect_array("a * b", sent(left) * sent(right), left * right)


def signed_compared_with_unsigned() -> None:
    left, right = -numbers("int32", 33), numbers("uint32", 33, seed=1)

    expect_elements("a < b", sent(left) < sent(right), np.ones(33, np.int8))


def integers_compared_with_a_fraction() -> None:
    host = np.arange(5, dtype=np.int32)

    expect_elements("a < 2.5", sent(host) < 2.5, (host < 2.5).astype(np.int8))


def mul_add_of_integers_with_fractions() -> None:
    host = numbers("int32", 33)

    expect_elements("mul_add", sent(host).mul_add(0.5, sent(host), 1.5), 2.0 * host)


def maximum_with_a_scalar(dtype: str, side: str) -> None:
    host = numbers(dtype, 33)
    scalar = host[0].item()
    operands = (scalar, sent(host)) if side == "first" else (sent(host), scalar)

    expect_array("maximum", cla.maximum(*operands), np.maximum(host, scalar))


def astype_converts(source: str, target: str) -> None:
    host = numbers(source, 33)

    expect_array("astype", sent(host).astype(target), host.astype(target))


def assignment_converts(source: str) -> None:
    host = numbers("int32", 4)
    array = sent(np.zeros(4, np.float32))

    array[:] = sent(host) if source == "device" else host

    expect_array("the array", array, host.astype(np.float32))
