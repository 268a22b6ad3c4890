#include "api/case.hpp"

namespace clcompat {
namespace {

constexpr std::size_t side_size = 1024;

// The specification's layout: bytes, rows and slices, where a pitch of 0 means packed.
std::size_t offset_in(const RectSide& side, const Triple& region, const Triple& at) {
  const auto row = side.pitches[0] != 0 ? side.pitches[0] : region[0];
  const auto slice = side.pitches[1] != 0 ? side.pitches[1] : region[1] * row;
  return (side.origin[2] + at[2]) * slice + (side.origin[1] + at[1]) * row + side.origin[0] + at[0];
}

Bytes moved(const Bytes& from, const RectSide& from_side, Bytes to, const RectSide& to_side, const Triple& region) {
  for (std::size_t z = 0; z < region[2]; ++z) {
    for (std::size_t y = 0; y < region[1]; ++y) {
      const auto row = part_of(from, offset_in(from_side, region, {0, y, z}), region[0]);
      to = patched(std::move(to), offset_in(to_side, region, {0, y, z}), row);
    }
  }
  return to;
}

// No two numbers of a rectangle are equal, so that any two that are swapped show.
Points<Rect> rectangles() {
  return {{"packed", {{}, {}, {12, 5, 1}}},
          {"two_dimensions", {{{3, 2, 0}, {32, 0}}, {{7, 1, 0}, {24, 0}}, {12, 5, 1}}},
          {"three_dimensions", {{{3, 2, 1}, {32, 256}}, {{7, 1, 2}, {24, 192}}, {12, 5, 3}}}};
}

Points<Rect> bad_rectangles() {
  return {{"empty_region", {{}, {}, {12, 0, 1}}, rule("rect.region")},
          {"outside_the_buffer", {{{0, 31, 0}, {32, 0}}, {}, {12, 2, 1}}, rule("rect.region")},
          {"row_pitch_below_the_width", {{{}, {8, 0}}, {}, {12, 2, 1}}, rule("rect.pitch")},
          {"slice_pitch_below_the_rows", {{{}, {16, 40}}, {}, {12, 4, 2}}, rule("rect.pitch")}};
}

}  // namespace

SWEEP(Transfers, RectangleIsWritten, rectangles(), rule("rect.layout"), needs(opencl_1_1)) {
  const auto buffer = context().buffer(noise(side_size));

  queue().write_rect(buffer, noise(side_size, 2), point);

  EXPECT_THAT(queue().read(buffer),
              IsBytes(moved(noise(side_size, 2), point.second, noise(side_size), point.first, point.region)));
}

SWEEP(Transfers, RectangleIsRead, rectangles(), rule("rect.layout"), needs(opencl_1_1)) {
  const auto buffer = context().buffer(noise(side_size));

  const auto host = queue().read_rect(buffer, noise(side_size, 2), point);

  EXPECT_THAT(host, IsBytes(moved(noise(side_size), point.first, noise(side_size, 2), point.second, point.region)));
}

SWEEP(Transfers, RectangleIsCopied, rectangles(), rule("rect.layout"), needs(opencl_1_1)) {
  const auto target = context().buffer(noise(side_size, 2));

  queue().copy_rect(context().buffer(noise(side_size)), target, point);

  EXPECT_THAT(queue().read(target),
              IsBytes(moved(noise(side_size), point.first, noise(side_size, 2), point.second, point.region)));
}

SWEEP(Transfers, BadRectangleIsRefused, bad_rectangles(), needs(opencl_1_1)) {
  const auto buffer = context().buffer(noise(side_size));

  EXPECT_THAT(TRY(queue().read_rect(buffer, noise(side_size), point)), FailsWith(CL_INVALID_VALUE));
}

CASE(Transfers, RectanglesOfOneBufferNeedEqualPitches, rule("rect.same-buffer"), needs(opencl_1_2)) {
  const auto buffer = context().buffer(noise(side_size));
  const Rect apart{{{0, 0, 0}, {16, 64}}, {{0, 0, 4}, {32, 128}}, {8, 2, 1}};

  EXPECT_THAT(TRY(queue().copy_rect(buffer, buffer, apart)), FailsWith(CL_INVALID_VALUE));
  queue().finish();
}

CASE(Transfers, OverlappingRectanglesAreRefused, rule("rect.overlap"), needs(opencl_1_1)) {
  const auto buffer = context().buffer(noise(side_size));
  const Rect overlapping{{{0, 0, 0}, {32, 256}}, {{4, 1, 0}, {32, 256}}, {8, 4, 1}};

  EXPECT_THAT(TRY(queue().copy_rect(buffer, buffer, overlapping)), FailsWith(CL_MEM_COPY_OVERLAP));
  queue().finish();
}

}  // namespace clcompat
