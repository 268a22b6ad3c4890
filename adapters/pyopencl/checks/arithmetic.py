"""Arithmetic on arrays, against NumPy."""

import numpy as np
from kit import expect_array, queue
from pyopencl.array import to_device


def sum_of_two_arrays(dtype: str, length: str) -> None:
    left, right = np.arange(2 * int(length)).astype(dtype).reshape(2, -1)

    expect_array("a + b", to_device(queue(), left) + to_device(queue(), right), left + right)
