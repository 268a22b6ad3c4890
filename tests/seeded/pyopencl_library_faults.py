"""Faults in what PyOpenCL adds to OpenCL: arrays, algorithms, pools and caches. Each takes the pyopencl module."""

import importlib

from pyopencl_patching import fault, replaces, rewrite, rewrite_function

# An edit to a template of pyopencl.scan or pyopencl.invoker would outlive its run: they cache their output on disk.


@fault("pyopencl_arrays")
def array_copy_ignores_offset(cl):
    """Copies a view from the start of its buffer"""
    rewrite("pyopencl.array", "src_offset=self.offset, byte_count=self.nbytes,", "byte_count=self.nbytes,")


@fault("pyopencl_arrays")
def stepped_slice_one_short(cl):
    """Rounds the length of a slice down where the step does not divide it"""
    rewrite("pyopencl.array", "(abs(stop-start)-1)//abs(idx_stride)+1", "abs(stop-start)//abs(idx_stride)")


@fault("pyopencl_arrays")
def array_read_ignores_events(cl):
    """Reads an array without waiting for its events"""
    rewrite("pyopencl.array", "wait_for=self.events, is_blocking=not async_)", "is_blocking=not async_)")


@fault("pyopencl_arrays")
def fmod_takes_type_of_dividend(cl):
    """Gives the result of fmod the type of its first argument, where the second is wider"""
    rewrite("pyopencl.clmath", "_get_common_dtype(arg, mod, queue)", "arg.dtype")


@fault("pyopencl_algorithms")
def long_reduction_drops_tail(cl):
    """Rounds each item's share down once a reduction has its largest number of groups"""
    rewrite("pyopencl.reduction", "(sz + macrogroup_size - 1) // macrogroup_size", "sz // macrogroup_size")


@fault("pyopencl_algorithms")
def radix_sort_skips_partial_digit(cl):
    """Leaves out the top bits of a key whose width is no multiple of the digit's"""
    rewrite("pyopencl.algorithm", "while base_bit < key_bits:", "while base_bit + self.bits <= key_bits:")


@fault("pyopencl_algorithms")
def scan_ignores_size(cl):
    """Scans the whole array although size= asks for a part"""
    rewrite_function(
        importlib.import_module("pyopencl.scan").GenericScanKernel.__call__, {'kwargs.get("size")': 'kwargs.get("n")'}
    )


@fault("pyopencl_algorithms")
def backward_range_includes_stop(cl):
    """Runs an elementwise kernel on the stop index too, if the step is negative"""
    rewrite("pyopencl.elementwise", "i > stop; i += gsize*step", "i >= stop; i += gsize*step")


@fault("pyopencl_algorithms")
def random_counter_not_advanced(cl):
    """Does not advance the counter of Philox and Threefry, so that each fill repeats the last"""
    rewrite("pyopencl.clrandom", "self.counter[0] += n * counter_multiplier", "return evt")


@fault("pyopencl_memory")
def pool_keeps_holding(cl):
    """Frees a pool's blocks on stop_holding, but goes on holding those returned later"""
    pool = importlib.import_module("pyopencl.tools").MemoryPool
    pool.stop_holding = lambda self: self.free_held()


@fault("pyopencl_memory")
def immediate_allocator_ignores_flags(cl):
    """Allocates read-write buffers whatever flags an ImmediateAllocator was given"""

    @replaces(importlib.import_module("pyopencl.tools").ImmediateAllocator, "__init__")
    def create(original, allocator, queue, mem_flags=None):
        original(allocator, queue)


@fault("pyopencl_memory")
def svm_like_loses_order(cl):
    """Makes a C-ordered SVM array like a Fortran-ordered one"""
    rewrite_function(cl.svm_empty_like, {"ary.dtype, order,": "ary.dtype,"})


@fault("pyopencl_memory")
def svm_read_ignores_byte_count(cl):
    """Drops byte_count= in a copy from SVM to the host"""
    rewrite_function(cl.enqueue_copy, {"SVM(dest), src, **kwargs)": 'SVM(dest), src, wait_for=kwargs.get("wait_for"))'})


@fault("pyopencl_core")
def normalized_image_loses_sign(cl):
    """Makes an unsigned normalized image of an array of signed 16-bit integers"""
    cl.DTYPE_TO_CHANNEL_TYPE_NORM[cl.np.dtype("int16")] = cl.channel_type.UNORM_INT16


@fault("pyopencl_core")
def program_handle_always_retained(cl):
    """Retains a program's raw handle although retain=False hands it over"""
    rewrite_function(cl.Program.from_int_ptr, {"@staticmethod": "", "(int_ptr_value, retain))": "(int_ptr_value))"})


@fault("pyopencl_core")
def disk_cache_ignores_nested_headers(cl):
    """Does not notice a change to a header that another header includes"""
    rewrite_function(importlib.import_module("pyopencl.cache").get_dependencies, {"_inner(included_src)": "pass"})
