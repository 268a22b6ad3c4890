package clcompat.kit;

import java.util.List;
import java.util.stream.Stream;

/** Operations and forms that a wrapper does not have. */
public final class Lacks {
    private static final List<String> BEYOND_C = List.of("compile_header", "create_built_program", "reduce", "scan",
        "sort", "transpose", "list_devices/all_platforms", "create_queue/default_device", "release/explicit",
        "duplicate/assign", "duplicate/move", "duplicate/raw", "same_object/negated", "get_info/named",
        "create_buffer/typed", "create_sub_buffer/slice", "create_sub_buffer/slice_from_end", "create_sub_buffer/typed",
        "write_buffer/range", "read_buffer/range", "copy_buffer/whole", "copy_buffer/shorter", "fill_buffer/range",
        "map_buffer/typed", "build_program/list", "build_program/mixed_list", "build_program/wrong_type",
        "build_program/uncached", "compile_program/list", "link_program/pair", "create_kernel/member", "launch/functor",
        "launch/in_groups", "launch/one_dimension", "wait/copied_list", "svm_alloc/mapped");

    private Lacks() { }

    /** For a wrapper that mirrors the C API, and has none of the conveniences of the others. */
    public static List<String> allBeyondC(String... more) {
        return Stream.concat(BEYOND_C.stream(), Stream.of(more)).toList();
    }
}
