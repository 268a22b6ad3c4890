"""Bugs that PyOpenCL once had, brought back. Each takes the pyopencl module."""

import importlib

from pyopencl_patching import fault, rewrite, rewrite_function


@fault("pyopencl_core")
def binary_cache_always_fails(cl):
    """Hashes text without encoding it, so that every build warns and nothing is cached"""
    rewrite_function(importlib.import_module("pyopencl.cache").update_checksum, {'obj.encode("utf8")': "obj"})


@fault("pyopencl_arrays")
def integer_scalar_never_widens(cl):
    """Keeps the type of an integer array where NumPy widens it to hold a scalar"""
    rewrite(
        "pyopencl.array", "if not (o1_is_array and o2_is_array) and o1_is_integral and o2_is_integral:", "if False:"
    )


@fault("pyopencl_arrays")
def empty_axis_zeroes_strides(cl):
    """Gives strides of 0 to the axes outside one of length 0"""
    rewrite("pyopencl.compyte.array", "strides[-1]*max(1, s)", "strides[-1]*s")
    rewrite("pyopencl.array", "strides_tmp[-1]*builtins.max(1, s)", "strides_tmp[-1]*s")


@fault("pyopencl_memory")
def svm_copy_pops_keywords_in_assert(cl):
    """Removes the offsets of an SVM copy within an assert, so that they stay under python -O"""
    checks = {
        f'if kwargs.pop("{name}", 0) != 0:\n{" " * indent}raise ValueError("{name} must be 0")': (
            f'assert kwargs.pop("{name}", 0) == 0'
        )
        for name, indent in [("src_offset", 12), ("dst_offset", 12), ("src_offset", 16)]
    }
    rewrite_function(cl.enqueue_copy, checks)


@fault("pyopencl_memory")
def dest_offset_taken_for_source(cl):
    """Takes dest_offset= for the source's offset in a copy between buffers"""
    rewrite_function(cl.enqueue_copy, {'kwargs["dst_offset"] = dest_offset': 'kwargs["src_offset"] = dest_offset'})
