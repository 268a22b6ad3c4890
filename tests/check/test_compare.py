"""`clcompat compare` finds what matters and passes over the rest."""

import random
from pathlib import Path

import pytest

from clcompat.trace.comparison.contents import Contents, Piece


@pytest.fixture(scope="module")
def ports(compiled):
    return compiled(Path(__file__).parent / "ports.c")


@pytest.mark.parametrize(
    ("port", "subject", "expected"),
    [
        ("source", "the source", "B: line 3: if (i < count) out[i] = in[i] / by + BIAS;"),
        ("option", "the build options", "A: -D BIAS=1 B: -D BIAS=2"),
        ("value", "the contents of argument 0", "B: 240 bytes; from element 17 on: 99, "),
        ("doubles", "the contents of argument 0", "Float against double: the numbers are the same"),
        ("columns", "the contents of argument 0", "the transpose of A's 6 x 10 matrix"),
        ("short_write", "the contents of argument 0", "B: 60 of 240 bytes written before Bytes against elements"),
        ("count_in_bytes", "argument 2 (`int count`)", "A: 60 B: 240 Bytes against elements"),
        ("integer_argument", "argument 3 (`float by`)", "Integer against float"),
        ("double_argument", "a failed call", "takes 4 bytes, but was given 8"),
        ("range_in_bytes", "the global size", "A: 60 B: 240 Bytes against elements"),
        ("wide_result", "the result in argument 1", "Float against double, probably"),
        ("twice", "how often kernels are launched", "A: 1 time B: 2 times"),
    ],
)
def test_the_first_difference_is_named_with_its_cause(command, ports, port, subject, expected):
    result = command("compare", f"{ports} original", f"{ports} {port}")
    assert f"The first difference that matters is in {subject}" in result.said
    assert expected in result.said
    assert result.returncode == 1


def test_layout_added_options_padding_and_the_way_data_travels_do_not_matter(command, ports):
    result = command("compare", f"{ports} original", f"{ports} harmless")
    assert "No difference that matters, in 1 launch and 1 result" in result.said
    assert result.returncode == 0


@pytest.mark.parametrize(("other", "expected"), [("true", "no OpenCL call was seen"), ("nonsense", "exited with 127")])
def test_a_program_without_opencl_is_not_called_equal(command, ports, other, expected):
    result = command("compare", f"{ports} original", other)
    assert expected in result.said
    assert result.returncode == 2


def test_contents_follow_writes_and_copies_as_real_memory_does():
    chance = random.Random(1)
    contents, memory = Contents(), [None] * 64
    for _ in range(500):
        size = chance.randint(1, 20)
        start, source = (chance.randint(0, 64 - size) for _ in range(2))
        if chance.random() < 0.5:
            pattern = chance.randbytes(chance.randint(1, 4))
            contents.put(start, start + size, (Piece(0, size, pattern),))
            memory[start : start + size] = (pattern * size)[:size]
        else:
            contents.put(start, start + size, contents.get(source, source + size))
            memory[start : start + size] = memory[source : source + size]
        seen = [None] * 64
        for piece in contents.get(0, 64):
            seen[piece.start : piece.end] = piece.data()
        assert seen == memory
