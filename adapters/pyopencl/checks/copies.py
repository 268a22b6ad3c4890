"""The keywords of copies, fills and maps of buffers."""

import numpy as np
import pyopencl as cl
from kit import Lacking, context, expect, expect_array, expect_sent, offered, queue
from samples import buffer_of, expect_pending, gate, read

BYTES = np.arange(1, 121, dtype=np.uint8)
# The box that rectangular copies move: 2 slices of 2 rows of 3 bytes, from a 4 x 5 x 6 array into a 3 x 4 x 10 one.
REGION, SOURCE_ORIGIN, TARGET_ORIGIN = (3, 2, 2), (1, 2, 1), (4, 1, 0)
SOURCE_PITCHES, TARGET_PITCHES = (6, 30), (10, 40)


def _copy(target: object, source: object, keyword: str, **keywords: int) -> None:
    """With an offset of 8 under this keyword. Deprecated ones may have been dropped."""
    try:
        cl.enqueue_copy(queue(), target, source, **{keyword: 8}, **keywords)
    except TypeError as error:
        if keyword in ("dest_offset", "device_offset") and cl.VERSION >= (2023,):
            raise Lacking(f"this version has no {keyword}") from error
        raise


def write_at_an_offset(keyword: str) -> None:
    target = buffer_of(np.zeros(16, np.uint8))

    _copy(target, BYTES[:4], keyword)

    expect_array("the buffer", read(target, 16, np.uint8), np.pad(BYTES[:4], (8, 4)))


def read_at_an_offset(keyword: str) -> None:
    target = np.zeros(4, np.uint8)

    _copy(target, buffer_of(BYTES), keyword)

    expect_array("the host's array", target, BYTES[8:12])


def copy_to_an_offset(keyword: str) -> None:
    target = buffer_of(np.zeros(16, np.uint8))

    _copy(target, buffer_of(BYTES), keyword, byte_count=4)

    expect_array("the target", read(target, 16, np.uint8), np.pad(BYTES[:4], (8, 4)))


def copy_between_offsets(keyword: str) -> None:
    target = buffer_of(np.zeros(16, np.uint8))

    _copy(target, buffer_of(BYTES), keyword, src_offset=3, byte_count=4)

    expect_array("the target", read(target, 16, np.uint8), np.pad(BYTES[3:7], (8, 4)))


def rectangle_is_copied(source_side: str, target_side: str) -> None:
    host, expected = np.zeros(120, np.uint8), np.zeros((3, 4, 10), np.uint8)
    expected[0:2, 1:3, 4:7] = BYTES.reshape(4, 5, 6)[1:3, 2:4, 1:4]
    source = BYTES if source_side == "host" else buffer_of(BYTES)
    target = host if target_side == "host" else buffer_of(host)
    keywords = {f"{source_side}_origin": SOURCE_ORIGIN, f"{target_side}_origin": TARGET_ORIGIN}
    pitches = {f"{source_side}_pitches": SOURCE_PITCHES, f"{target_side}_pitches": TARGET_PITCHES}

    cl.enqueue_copy(queue(), target, source, region=REGION, **keywords, **pitches)

    expect_array("the target", host if target is host else read(target, 120, np.uint8), expected.ravel())


def transfer_waits_and_guards_its_array() -> None:
    source, target = buffer_of(BYTES), np.zeros_like(BYTES)

    with gate() as closed:
        event = cl.enqueue_copy(queue(), target, source, is_blocking=False, wait_for=[closed])
        expect_pending("the read", event)
        expect("the ward is the array", event.get_ward() is target, True)
    event.wait()

    expect("the ward after the wait", event.get_ward(), None)
    expect_array("the array", target, BYTES)


def fill_keeps_to_its_range() -> None:
    target = buffer_of(np.zeros(8, np.int32))

    with gate() as closed:
        fill = offered(cl, "enqueue_fill")
        expect_pending("the fill", fill(queue(), target, np.int32(7), 12, offset=8, wait_for=[closed]))

    expect("the buffer", read(target, 8).tolist(), [0, 0, 7, 7, 7, 0, 0, 0])


def map_has_its_order_or_strides() -> None:
    source = buffer_of(BYTES)

    for name, keywords in (("order", {"order": "F"}), ("strides", {"strides": (1, 3)})):
        mapped, _ = cl.enqueue_map_buffer(queue(), source, cl.map_flags.READ, 8, (3, 4), np.uint8, **keywords)
        with mapped.base:
            expect_array(f"the map with {name}", mapped, BYTES[8:20].reshape(3, 4, order="F"))


def host_array_is_the_buffers_memory() -> None:
    host = BYTES.copy()
    buffer = cl.Buffer(context(), cl.mem_flags.USE_HOST_PTR, hostbuf=host)

    view = buffer.get_host_array((10, 12), np.uint8, order="F")

    expect("it shares the memory", np.shares_memory(view, host), True)
    expect("its strides", view.strides, (1, 10))
    expect("hostbuf is the array", buffer.hostbuf is host, True)


def migration_keeps_the_data() -> None:
    buffers = [buffer_of(BYTES), buffer_of(BYTES)]

    cl.enqueue_migrate_mem_objects(queue(), buffers, flags=cl.mem_migration_flags.HOST).wait()

    expect_sent("clEnqueueMigrateMemObjects", "flags", cl.mem_migration_flags.HOST)
    expect_array("the data", read(buffers[1], 120, np.uint8), BYTES)


def copies_without_assertions() -> None:
    expect("assertions are on", __debug__, False)
    write_at_an_offset("dst_offset")
    read_at_an_offset("src_offset")
    copy_between_offsets("dst_offset")
