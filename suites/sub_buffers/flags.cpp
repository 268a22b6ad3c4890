// Which flags a sub-buffer may have, and which it inherits.
#include "api/case.hpp"

namespace clcompat {
namespace {

constexpr Flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;

Points<Flags> parent_flags() {
  return {{"read_write", CL_MEM_READ_WRITE},
          {"read_only", CL_MEM_READ_ONLY},
          {"write_only", CL_MEM_WRITE_ONLY},
          {"use_host_ptr", CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR},
          {"alloc_host_ptr", CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR},
          {"host_read_only", CL_MEM_READ_WRITE | CL_MEM_HOST_READ_ONLY, needs(opencl_1_2)}};
}

struct FlagPair {
  Flags parent;
  Flags child;
};

Points<FlagPair> conflicting_flags() {
  const auto access = rule("subbuf.flags-access");
  const auto host = rule("subbuf.flags-host");
  const auto pointer = rule("subbuf.flags-hostptr");
  return {{"read_write_under_read_only", {CL_MEM_READ_ONLY, CL_MEM_READ_WRITE}, access},
          {"write_only_under_read_only", {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY}, access},
          {"read_write_under_write_only", {CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE}, access},
          {"read_only_under_write_only", {CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY}, access},
          {"host_read_under_host_write", {CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY}, host},
          {"host_write_under_host_read", {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY}, host},
          {"host_read_under_no_access", {CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY}, host},
          {"host_write_under_no_access", {CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY}, host},
          {"use_host_ptr", {CL_MEM_USE_HOST_PTR, CL_MEM_USE_HOST_PTR}, pointer},
          {"alloc_host_ptr", {CL_MEM_ALLOC_HOST_PTR, CL_MEM_ALLOC_HOST_PTR}, pointer},
          {"copy_host_ptr", {CL_MEM_COPY_HOST_PTR, CL_MEM_COPY_HOST_PTR}, pointer}};
}

Points<FlagPair> narrowing_flags() {
  return {{"read_only", {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY}},
          {"write_only", {CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY}},
          {"read_only_again", {CL_MEM_READ_ONLY, CL_MEM_READ_ONLY}},
          {"host_read_only", {CL_MEM_READ_WRITE, CL_MEM_HOST_READ_ONLY}, needs(opencl_1_2)},
          {"no_access_under_host_read", {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_NO_ACCESS}, needs(opencl_1_2)}};
}

}  // namespace

SWEEP(SubBuffers, AnyParentCanBeCut, parent_flags(), rule("subbuf.inherit"), needs(opencl_1_1),
      each_form("create_sub_buffer", {"default", "slice", "typed"})) {
  const auto step = device().base_alignment_bytes();
  const auto data = noise(2 * step);
  const auto parent = context().buffer(data, point);

  const auto part = parent.sub_buffer(step, step);

  EXPECT_THAT(queue().read(part), IsBytes(part_of(data, step, step)));
}

SWEEP(SubBuffers, FlagsAreInherited, parent_flags(), rules({"subbuf.query-flags", "subbuf.inherit"}),
      needs(opencl_1_1)) {
  const auto parent = context().buffer(noise(256), point);

  const auto part = parent.sub_buffer(0, 64);

  EXPECT_EQ(part.number(CL_MEM_FLAGS), parent.number(CL_MEM_FLAGS));
}

SWEEP(SubBuffers, ConflictingFlagsAreRefused, conflicting_flags(), needs(opencl_1_2)) {
  const auto parent = context().buffer(noise(256), point.parent);

  EXPECT_THAT(TRY(std::ignore = parent.sub_buffer(0, 64, point.child)), FailsWith(CL_INVALID_VALUE));
}

SWEEP(SubBuffers, FlagsMayNarrow, narrowing_flags(), rules({"subbuf.flags-narrow", "subbuf.query-flags"}),
      needs(opencl_1_1), each_form("create_sub_buffer", {"default", "typed"})) {
  const auto parent = context().buffer(noise(256), point.parent);

  const auto flags = parent.sub_buffer(0, 64, point.child).number(CL_MEM_FLAGS);

  EXPECT_EQ(flags & point.child, point.child);
  if ((point.child & kernel_access) != 0) {
    EXPECT_EQ(flags & kernel_access, point.child);
  }
}

CASE(SubBuffers, InheritedHostFlagForbidsWriting, rules({"subbuf.inherit", "buf.rw-host-flags"}), needs(opencl_1_2),
     each_form("create_sub_buffer", {"default", "slice"})) {
  const auto part = context().buffer(noise(256), CL_MEM_READ_WRITE | CL_MEM_HOST_READ_ONLY).sub_buffer(0, 64);

  EXPECT_THAT(TRY(queue().write(part, noise(64))), FailsWith(CL_INVALID_OPERATION));
}

}  // namespace clcompat
