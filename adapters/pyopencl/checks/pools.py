"""Allocators and memory pools, of buffers and of shared virtual memory."""

from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from kit import context, expect, expect_array, expect_calls, expect_refusal, expect_sent, expect_that, offered, queue
from pyopencl import tools
from samples import gate, numbers, read, sent


def _allocator(kind: str) -> Any:
    if kind == "svm":
        return offered(tools, "SVMAllocator")(context(), alignment=0, queue=queue())
    return tools.ImmediateAllocator(queue()) if kind == "immediate" else tools.DeferredAllocator(context())


def _pool(kind: str, **options: int) -> Any:
    return (offered(tools, "SVMPool") if kind == "svm" else tools.MemoryPool)(_allocator(kind), **options)


def _address(block: Any) -> int:
    return int(block.svm_ptr if hasattr(block, "svm_ptr") else block.int_ptr)


def _expect_usable(subject: str, block: Any, count: int) -> None:
    host = numbers("int32", count)
    cl.enqueue_copy(queue(), block, host)
    expect_array(subject, read(block, count), host)


def allocator_gives_memory(kind: str) -> None:
    block = _allocator(kind)(400)

    expect("the size", block.size, 400)
    _expect_usable("the memory", block, 100)
    expect("no bytes", _allocator(kind)(0), None)


def allocator_passes_its_flags() -> None:
    flags = cl.mem_flags.READ_ONLY

    expect("deferred", tools.DeferredAllocator(context(), flags)(16).flags, flags)
    expect("immediate", tools.ImmediateAllocator(queue(), flags)(16).flags, flags)


def pool_reuses_a_block(kind: str = "immediate") -> None:
    pool = _pool(kind)
    first, second = pool(1000), pool(1000)
    address = _address(first)
    expect("two live blocks are one", address == _address(second), False)

    del first
    expect("the active and held blocks", (pool.active_blocks, pool.held_blocks), (1, 1))
    expect("the active bytes", pool.active_bytes, 1000)
    expect_that("the managed bytes", pool.managed_bytes >= 2000, "at least 2000")
    expect("the block is reused", _address(pool(1000)) == address, True)
    expect_calls("clSVMAlloc" if kind == "svm" else "clCreateBuffer", 2)


def pool_lets_go(kind: str = "immediate") -> None:
    pool = _pool(kind)
    kept = pool(64)
    pool(4000).release()

    pool.free_held()
    expect("the held blocks after free_held", pool.held_blocks, 0)
    pool.stop_holding()
    del kept
    expect("the blocks after stop_holding", (pool.active_blocks, pool.held_blocks), (0, 0))
    expect("the bytes after stop_holding", (pool.active_bytes, pool.managed_bytes), (0, 0))


def block_outlives_its_pool(kind: str = "immediate") -> None:
    _expect_usable("the block", _pool(kind)(400), 100)


def block_is_reused_in_flight(kind: str = "immediate") -> None:
    pool, host = _pool(kind), numbers("int32", 33)
    array = sent(host, pool)

    with gate() as closed:
        array.add_event(closed)
        # Each intermediate result goes back to the pool before its kernel has run.
        total = (array + array) * array + (array - array * array)

    expect_array("the result", total, host * host + host)


def svm_pool_reuses_a_block() -> None:
    pool_reuses_a_block("svm")


def svm_pool_lets_go() -> None:
    pool_lets_go("svm")


def svm_block_outlives_its_pool() -> None:
    block_outlives_its_pool("svm")


def svm_block_is_reused_in_flight() -> None:
    block_is_reused_in_flight("svm")


def blocks_are_large_enough(bits: str) -> None:
    pool = _pool("immediate", leading_bits_in_bin_id=int(bits))
    sizes = [*range(1, 70), *(2**power + step for power in range(7, 20) for step in (-1, 0, 1))]

    short = [size for size in sizes if pool.allocate(size).get_info(cl.mem_info.SIZE) < size]

    expect("the sizes that got too little", short, [])


def pool_frees_held_blocks_when_memory_runs_out(kind: str = "immediate") -> None:
    pool = _pool(kind)
    pool(64).release()

    block = pool(4000)

    expect_that("the block", _address(block), "memory")
    expect("the held blocks", pool.held_blocks, 0)


def svm_pool_frees_held_blocks_when_memory_runs_out() -> None:
    pool_frees_held_blocks_when_memory_runs_out("svm")


def exhausted_pool_reports_and_goes_on() -> None:
    pool = _pool("immediate")

    expect_refusal("the allocation", cl.MemoryError, lambda: pool(400))

    expect("the active blocks", pool.active_blocks, 0)
    _expect_usable("the next block", pool(400), 100)


def results_inherit_the_allocator() -> None:
    pool = _pool("immediate")
    array = cla.arange(queue(), 33, dtype=np.int32, allocator=pool)

    results = [array + array, array.copy(), cla.zeros_like(array), cla.concatenate([array, array])]

    expect("the active blocks", pool.active_blocks, 1 + len(results))


def arrays_live_in_svm() -> None:
    host, allocator = numbers("int32", 33), _allocator("svm")

    total = sent(host, allocator) + cla.zeros(queue(), 33, np.int32, allocator=allocator)

    expect("the result is in SVM", isinstance(total.base_data, cl.SVMPointer), True)
    expect_array("a copy of the sum", total.copy(), host)


def svm_allocator_passes_its_alignment() -> None:
    block = offered(tools, "SVMAllocator")(context(), alignment=64, queue=queue())(100)

    expect("the address modulo 64", block.svm_ptr % 64, 0)
    expect_sent("clSVMAlloc", "alignment", 64)


def pooled_svm_moves_between_queues() -> None:
    pool, other = _pool("svm"), cl.CommandQueue(context())
    block = pool(400)
    cl.enqueue_svm_memfill(queue(), block, np.int32(7))

    block.bind_to_queue(other)
    filled = cl.enqueue_svm_memfill(other, block, np.int32(8))
    queue().flush()
    block.unbind_from_queue()

    expect("the fill's status after unbinding", filled.command_execution_status, cl.command_execution_status.COMPLETE)
    expect_sent("clFinish", "command_queue", other.int_ptr)
    expect_array("the memory", read(block, 100), np.full(100, 8, np.int32))
    block.enqueue_release()
    expect("the held blocks", pool.held_blocks, 1)
