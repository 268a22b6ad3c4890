"""Sorts, and the builder of lists."""

import functools
from typing import Any

import numpy as np
from kit import context, expect, expect_array, expect_elements, queue
from pyopencl.algorithm import ListOfListsBuilder, RadixSort
from pyopencl.bitonic_sort import BitonicSort
from samples import guarded, numbers, sent

GENERATE = """
void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
  for (int j = 0; j < counts[i]; ++j) { APPEND_owners(i); APPEND_places(j); }
}"""


@functools.cache
def _radix_sort(*sorted_names: str) -> Any:
    return RadixSort(context(), "int* keys, int* values", "keys[i]", list(sorted_names))


@functools.cache
def _list_builder() -> Any:
    lists = [("owners", np.int32), ("places", np.int32)]
    return ListOfListsBuilder(context(), lists, GENERATE, "int* counts", count_sharing={"places": "owners"})


def radix_sort_is_stable(length: str) -> None:
    keys, values = numbers("int32", int(length), below=16), np.arange(int(length), dtype=np.int32)

    (sorted_keys, sorted_values), _ = _radix_sort("keys", "values")(sent(keys), sent(values), key_bits=4)

    expect_array("the keys", sorted_keys, np.sort(keys))
    expect_elements("the values", sorted_values, np.argsort(keys, kind="stable"))


def radix_sort_of_whole_keys() -> None:
    keys = numbers("int32", 70001, below=2**31 - 1)

    (sorted_keys, _), _ = _radix_sort("keys", "values")(sent(keys), sent(keys))

    expect_array("the keys", sorted_keys, np.sort(keys))


def radix_sort_returns_in_the_order_named() -> None:
    keys = numbers("int32", 33, below=16)

    (sorted_values, sorted_keys), _ = _radix_sort("values", "keys")(sent(keys), sent(keys * 3), key_bits=4)

    expect_array("the keys", sorted_keys, np.sort(keys))
    expect_array("the values", sorted_values, np.sort(keys) * 3)


def bitonic_sort_along_an_axis(axis: str) -> None:
    host = numbers("float32", (4, 8))

    result, _ = BitonicSort(context())(sent(host), axis=int(axis))

    expect_array("the result", result, np.sort(host, int(axis)))


def bitonic_sort_carries_indices() -> None:
    host = numbers("int32", 16, below=6)
    indices = sent(np.arange(16, dtype=np.int32))

    result, _ = BitonicSort(context())(sent(host), indices)

    expect_array("the result", result, np.sort(host))
    expect_elements("the indices, sorted", np.sort(indices.get()), np.arange(16))
    expect_array("the elements at the indices", host[indices.get() % 16], np.sort(host))


def lists_are_built(length: str) -> None:
    counts = numbers("int32", int(length), below=5) - 1

    lists, _ = _list_builder()(queue(), len(counts), sent(counts))

    expect("the count", lists["owners"].count, int(counts.sum()))
    expect_elements("the starts", lists["owners"].starts, np.r_[0, counts.cumsum()])
    expect_elements("the first list", lists["owners"].lists, np.repeat(np.arange(len(counts)), counts))
    expect_elements("the second list", lists["places"].lists, [place for count in counts for place in range(count)])


def lists_are_built_from_a_view() -> None:
    counts = numbers("int32", 33, below=5)

    lists, event = _list_builder()(queue(), len(counts), guarded(counts)[1])
    event.wait()

    expect("the count", lists["owners"].count, int(counts.sum()))


def empty_lists_are_eliminated(length: str) -> None:
    counts = numbers("int32", int(length), below=4) - 1
    source = GENERATE.replace("APPEND_places(j);", "")
    builder = ListOfListsBuilder(
        context(), [("owners", np.int32)], source, "int* counts", eliminate_empty_output_lists=["owners"]
    )

    built = builder(queue(), len(counts), sent(counts))[0]["owners"]

    expect_elements("the owners of lists", built.nonempty_indices, np.flatnonzero(counts))
    expect_elements("the starts", built.starts, np.r_[0, counts[counts > 0].cumsum()])
    expect_elements("the lists", built.lists, np.repeat(np.arange(len(counts)), counts))


def radix_sort_takes_an_odd_number_of_bits() -> None:
    keys = numbers("int32", 100, below=32)

    (sorted_keys, _), _ = _radix_sort("keys", "values")(sent(keys), sent(keys), key_bits=5)

    expect_array("the keys", sorted_keys, np.sort(keys))
