// Images of two and three dimensions, their regions and pitches, and samplers.
#include "explore/world.hpp"

namespace clcompat::explore {
namespace {

constexpr std::size_t pixel_size = 4;

Picture picture(World& world, bool flat = false) {
  auto& dice = world.dice;
  if (!world.pictures.empty() && !dice.one_in(4)) {
    if (auto chosen = dice.among(world.pictures); !flat || chosen.extent[2] == 1) return chosen;
  }
  const Triple extent{dice.between(1, 9), dice.between(1, 5), flat || !dice.one_in(3) ? 1 : dice.between(2, 3)};
  const auto pitch = dice.one_in(2) ? 0 : pixel_size * (extent[0] + dice.below(3));
  const auto data = dice.data(std::max(pitch, pixel_size * extent[0]) * extent[1] * extent[2]);
  const Sizes shape(extent.begin(), extent.end() - (extent[2] == 1 ? 1 : 0));
  return world.pictures.emplace_back(Picture{context().image({.shape = shape, .row_pitch = pitch}, data), extent});
}

Pixels pixels_within(Dice& dice, const Triple& extent) {
  Pixels pixels;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto span = dice.span(extent.at(axis));
    pixels.origin.at(axis) = span.offset;
    pixels.region.at(axis) = span.size;
  }
  return pixels;
}

std::size_t host_size(const Pixels& pixels) {
  return std::max(pixels.row_pitch, pixel_size * pixels.region[0]) * pixels.region[1] * pixels.region[2];
}

void look_at(const Picture& picture) {
  const Pixels all{.region = picture.extent};
  queue().read_image(picture.image, bytes(host_size(all), poison_byte), all);
}

void transfer_pixels(World& world) {
  const auto chosen = picture(world);
  auto pixels = pixels_within(world.dice, chosen.extent);
  if (world.dice.one_in(2)) pixels.row_pitch = pixel_size * (pixels.region[0] + world.dice.below(3));
  const auto host = world.dice.data(host_size(pixels));
  if (world.dice.one_in(2)) {
    queue().read_image(chosen.image, host, pixels, world.command());
  } else {
    queue().write_image(chosen.image, host, pixels, world.command());
    look_at(chosen);
  }
}

void copy_pixels(World& world) {
  const auto source = picture(world);
  const auto target = picture(world);
  if (source.image.id() == target.image.id()) return;
  Rect rect;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto size = rect.region.at(axis) =
        world.dice.between(1, std::min(source.extent.at(axis), target.extent.at(axis)));
    rect.first.origin.at(axis) = world.dice.between(0, source.extent.at(axis) - size);
    rect.second.origin.at(axis) = world.dice.between(0, target.extent.at(axis) - size);
  }
  queue().copy_image(source.image, target.image, rect, world.command());
  look_at(target);
}

void copy_from_buffer(World& world) {
  const auto target = picture(world);
  const auto pixels = pixels_within(world.dice, target.extent);
  const auto source = world.memory(host_size(pixels));
  const auto offset = pixel_size * world.dice.between(0, (source.buffer.size - host_size(pixels)) / pixel_size);
  queue().copy_to_image(source.buffer, offset, target.image, pixels, world.command());
  look_at(target);
}

void fill_pixels(World& world) {
  const auto target = picture(world);
  const auto pixels = pixels_within(world.dice, target.extent);
  const auto color = world.dice.data(4);
  queue().fill_image(target.image, {color[0], color[1], color[2], color[3]}, pixels, world.command());
  look_at(target);
}

void sample(World& world) {
  const auto source = picture(world, true);
  const auto at = pixels_within(world.dice, source.extent).origin;
  const auto addressing = world.dice.among<cl_addressing_mode>({CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE});
  const auto sampler = context().sampler(false, addressing, CL_FILTER_NEAREST);
  const auto out = context().output(4);
  const auto x = static_cast<int>(at[0] + world.dice.below(2));
  queue().launch(kernel("images", "sample"), {source.image, sampler, x, static_cast<int>(at[1]), out}, {{1}});
  queue().read(out);
}

void list_formats(World& world) {
  const auto flags = world.dice.among<Flags>({CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY});
  context().image_formats(flags, world.dice.among<cl_mem_object_type>({CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D}));
}

}  // namespace

Moves image_moves() {
  return {{transfer_pixels, {images}}, {copy_pixels, {images}},  {copy_from_buffer, {images}},
          {sample, {images}},          {list_formats, {images}}, {fill_pixels, {images, opencl_1_2}}};
}

}  // namespace clcompat::explore
