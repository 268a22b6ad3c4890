"""Reading kernels without a compiler: right where it answers, and silent where it cannot know."""

import random

import pytest

from clcompat.opencl.opencl_c import Source


@pytest.mark.parametrize(
    ("source", "sizes"),
    [
        ("kernel void k(unsigned a, unsigned long int b, float3 c, global const uchar4 *restrict d) {}", [4, 8, 16, 4]),
        ("typedef double real;\r\n#define INDEX unsigned short\r\nkernel void k(real a, INDEX b) {}", [8, 2]),
        ("__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(/* a, */ char b) {}", [1]),
        ("#if D\ntypedef double real;\n#else\ntypedef float real;\n#endif\nkernel void k(real a) {}", [None]),
        ("#ifndef T\n#define T float\n#endif\nkernel void k(T a) {}", [None]),
        ("#if D\nkernel void k(int a) {}\n#else\nkernel void k(long a) {}\n#endif", []),
        ("typedef struct { int a; } pair;\nkernel void k(pair a) {}", [None]),
    ],
)
def test_parameter_sizes(source, sizes):
    assert [parameter.size for parameter in Source(source).parameters("k")] == sizes


def test_a_kernels_code_is_what_it_reaches():
    source = """
        #define TWO 2
        #define UNUSED 3
        enum { ONE = 1 };
        int twice(int x) { return TWO * x; }
        int thrice(int x) { return UNUSED * x; }
        kernel void k(global int *a) { *a = twice(ONE); }
    """
    words = {token.text for token in Source(source).code_of("k")}
    assert {"TWO", "2", "enum", "twice"} <= words
    assert not {"UNUSED", "thrice"} & words


def test_any_text_can_be_read():
    chance = random.Random(1)
    parts = ["kernel", "void", "k", "(", ")", "{", "}", ";", ",", "#", "define", "typedef", "\n", "/*", '"', "int", "*"]
    for _ in range(2000):
        source = Source(" ".join(chance.choices(parts, k=chance.randint(0, 14))))
        assert all(token.text in source.line(token.line) for token in source.code_of("k"))
        assert isinstance(source.parameters("k"), list)
