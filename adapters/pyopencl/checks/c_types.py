"""Vector types, structures, argument lists and the other helpers of pyopencl.tools."""

import types
from typing import Any

import numpy as np
import pyopencl as cl
from kit import context, device, expect, expect_elements, expect_refusal, offered
from pyopencl import cltypes, tools
from pyopencl.elementwise import ElementwiseKernel
from pyopencl.reduction import ReductionKernel
from samples import numbers, sent

SIZES = {"char": 1, "uchar": 1, "short": 2, "ushort": 2, "int": 4, "uint": 4, "long": 8, "ulong": 8, "float": 4}


def _tagged() -> tuple[Any, str]:
    """A structure that C pads, and its declaration."""
    packed = np.dtype([("tag", np.int8), ("value", np.int32), ("pair", np.int16, 2)])
    dtype, declaration = tools.match_dtype_to_c_struct(device(), "tagged", packed, context())
    return tools.get_or_register_dtype("tagged", dtype), declaration


def vector_types_have_their_layout() -> None:
    for scalar, size in SIZES.items():
        for count in (2, 3, 4, 8, 16):
            name = f"{scalar}{count}"
            expect(f"the size of {name}", getattr(cltypes, name).itemsize, size * (4 if count == 3 else count))
            expect(f"make_{name}", getattr(cltypes, f"make_{name}")(*range(count)).item()[:count], tuple(range(count)))
            for maker, arguments, value in (("zeros", (), 0), ("ones", (), 1), ("filled", (7,), 7)):
                expect(f"{maker}_{name}", getattr(cltypes, f"{maker}_{name}")(*arguments)[f"s{count - 1}"], value)


def vectors_reach_a_kernel() -> None:
    array = sent(np.full(5, cltypes.make_int3(1, 2, 3)))

    ElementwiseKernel(context(), "int3* v, int3 by", "v[i] = v[i].zyx * by")(array, cltypes.make_int3(1, 10, 100))

    expect("the last vector", array.get()[4].item()[:3], (3, 20, 100))


def structure_matches_the_device() -> None:
    dtype, declaration = _tagged()
    host = np.zeros(5, dtype)
    host["tag"], host["pair"] = np.arange(5), (10, 100)
    array = sent(host)

    ElementwiseKernel(context(), "tagged* x", "x[i].value = x[i].tag * x[i].pair[1]", preamble=declaration)(array)

    expect("the offsets", [dtype.fields[name][1] for name in dtype.names], [0, 4, 8])
    expect_elements("the values", array.get()["value"], 100 * np.arange(5))


def structures_are_reduced() -> None:
    dtype, declaration = _tagged()
    host = np.zeros(90, dtype)
    host["tag"], host["value"] = np.arange(90), numbers("int32", 90, below=10**6)
    preamble = declaration + "tagged least(void) { tagged made = {0}; return made; }"
    kernel = ReductionKernel(
        context(), dtype, "least()", "a.value > b.value ? a : b", "x[i]", "tagged* x", preamble=preamble
    )

    expect("the tag of the greatest", int(kernel(sent(host)).get()["tag"]), int(host["value"].argmax()))


def types_are_registered() -> None:
    dtype = np.dtype([("registered", np.int32)])

    tools.get_or_register_dtype(["first_name", "second_name"], dtype)
    expect("the type of a name", tools.get_or_register_dtype("second_name"), dtype)
    expect("the name of a type", tools.dtype_to_ctype(dtype), "first_name")
    expect("the name of int16", tools.dtype_to_ctype(np.int16), "short")


def unknown_type_name_is_refused() -> None:
    expect_refusal("an unknown name", tools.TypeNameNotKnown, lambda: tools.get_or_register_dtype("never_registered"))


def types_are_registered_the_older_way() -> None:
    dtype = np.dtype([("older", np.int32)])

    offered(tools, "register_dtype")(dtype, "older_name")

    expect("the name of the type", tools.dtype_to_ctype(dtype), "older_name")


def argument_lists_are_parsed() -> None:
    parsed = tools.parse_arg_list("__global const float *x, unsigned int n, long* y")
    expected = [tools.VectorArg(np.float32, "x"), tools.ScalarArg(np.uint32, "n"), tools.VectorArg(np.int64, "y")]

    expect("the arguments", list(parsed), expected)
    expect("a vector's declarator", parsed[0].declarator(), "__global float *x")
    expect("a scalar's declarator", tools.ScalarArg(np.int16, "n").declarator(), "short n")
    expect("another declarator", tools.OtherArg("image2d_t picture", "picture").declarator(), "image2d_t picture")


def memoized_by_first_argument() -> None:
    calls, other = [], cl.Context([device()])
    remembered = tools.first_arg_dependent_memoize(lambda _, number: calls.append(number))

    for owner, number in ((context(), 1), (context(), 1), (context(), 2), (other, 1)):
        remembered(owner, number)
    tools.clear_first_arg_caches()
    remembered(context(), 2)

    expect("the calls that were made", calls, [1, 2, 1, 2])


def pytest_gets_every_device() -> None:
    given: list[Any] = []
    test = types.SimpleNamespace(fixturenames=["device"], parametrize=lambda _, values, ids: given.extend(values))

    tools.pytest_generate_tests_for_pyopencl(test)

    expect("they are all there", given == [(each,) for one in cl.get_platforms() for each in one.get_devices()], True)
