// Images of each dimension, and samplers. A pixel is four bytes, and is compared as one int.
#include <numeric>

#include "fixtures.hpp"

namespace checks {

static compute::image_format byte_pixels() { return compute::image_format(CL_RGBA, CL_UNSIGNED_INT8); }

// 1, 2, 3 and so on.
static std::vector<int> numbered_pixels(std::size_t count) {
  std::vector<int> pixels(count);
  std::iota(pixels.begin(), pixels.end(), 1);
  return pixels;
}

template <class Image>
static std::vector<int> pixels_of(const Image& image) {
  std::vector<int> pixels(image.size().linear());
  queue().enqueue_read_image(image, image.origin(), image.size(), pixels.data());
  return pixels;
}

template <class Image>
static Image numbered(Image image) {
  queue().enqueue_write_image(image, image.origin(), image.size(), numbered_pixels(image.size().linear()).data());
  return image;
}

// The point names the dimensions, and the sizes are the first of 4, 3 and 2.
template <class Action>
static void with_image(Action action, cl_mem_flags flags = CL_MEM_READ_WRITE, void* host = nullptr) {
  if (point.at(0) == "1d") action(numbered(compute::image1d(context(), 4, byte_pixels(), flags, host)));
  if (point.at(0) == "2d") action(numbered(compute::image2d(context(), 4, 3, byte_pixels(), flags, host)));
  if (point.at(0) == "3d") action(numbered(compute::image3d(context(), 4, 3, 2, byte_pixels(), flags, host)));
}

CHECK(ImageDescribesItself) {
  with_image([](const auto& image) {
    const auto size = image.size();
    std::vector<std::size_t> expected{4, 3, 2};
    expected.resize(std::stoul(point.at(0)));

    expect("size()", std::vector<std::size_t>(size.begin(), size.end()), expected);
    expect("width()", image.width(), 4);
    expect("the size of a pixel", image.template get_info<CL_IMAGE_ELEMENT_SIZE>(), 4);
    expect_that("origin()", image.origin() == decltype(size)(0), "zeros");
    expect_that("format()", image.format() == byte_pixels(), "the given one");
  });
}

CHECK(ImageHasAHeightAndADepth) {
  with_image([](const auto& image) {
    expect("height()", image.height(), point.at(0) == "1d" ? 1 : 3);
    expect("depth()", image.depth(), point.at(0) == "3d" ? 2 : 1);
  });
}

CHECK(ImageCopiesShareAndClonesDoNot) {
  with_image([](auto image) {
    const auto count = image.size().linear();
    auto copy = image;
    decltype(image) assigned;
    decltype(image) clone;

    assigned = copy;
    clone = image.clone(queue());
    queue().enqueue_write_image(copy, image.origin(), image.size(), std::vector<int>(count, 9).data());

    expect_elements("the assigned copy", pixels_of(assigned), std::vector<int>(count, 9));
    expect_elements("the clone", pixels_of(clone), numbered_pixels(count));
  });
}

CHECK(ImageFromHostMemoryIsCloned) {
  std::vector<int> host(24);

  with_image([](const auto& image) { expect_elements("the clone", pixels_of(image.clone(queue())), pixels_of(image)); },
             CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, host.data());
}

CHECK(ImageListsSupportedFormats) {
  with_image([]<class Image>(const Image& image) {
    std::vector<cl_image_format> raw(1000);
    cl_uint count = 0;
    clGetSupportedImageFormats(context(), CL_MEM_READ_ONLY, image.get_memory_type(), raw.size(), raw.data(), &count);
    const std::vector<compute::image_format> expected(raw.begin(), raw.begin() + count);
    const compute::image_format impossible(CL_RGBA, CL_UNORM_SHORT_565);

    expect_that("the formats", Image::get_supported_formats(context(), CL_MEM_READ_ONLY) == expected, "the driver's");
    expect("whether its own is supported", Image::is_supported_format(byte_pixels(), context()), true);
    expect_that("whether another is",
                Image::is_supported_format(impossible, context(), CL_MEM_READ_ONLY) ==
                    (std::ranges::count(expected, impossible) > 0),
                "the driver's answer");
  });
}

CHECK(ImageFormatsCompareByValue) {
  compute::image_format format(compute::image_format::bgra, compute::image_format::unsigned_int8);
  expect("!= of another order", format != byte_pixels(), true);
  expect("== of another type", compute::image_format(CL_RGBA, CL_FLOAT) == byte_pixels(), false);

  format = byte_pixels();

  expect("== and != of a copy", std::vector<int>{format == byte_pixels(), format != byte_pixels()}, {1, 0});
}

CHECK(ImageRegionsAreFilledAndCopied) {
  const auto source = numbered(compute::image2d(context(), 4, 3, byte_pixels()));
  compute::image2d target(context(), 3, 3, byte_pixels());
  const std::array<cl_uint, 4> zeros{};

  queue().enqueue_fill_image(target, zeros.data(), target.origin(), target.size());
  queue().enqueue_copy_image(source, target, compute::dim(2, 1), compute::dim(1, 0), compute::dim(2, 2));

  expect("the pixels", pixels_of(target), {0, 7, 8, 0, 11, 12, 0, 0, 0});
}

CHECK(ImageRegionIsCopiedToABuffer) {
  const auto image = numbered(compute::image2d(context(), 4, 3, byte_pixels()));
  const auto pixels = on_device(std::vector<int>(5));
  auto buffer = pixels.get_buffer();

  queue().enqueue_copy_image_to_buffer(image, buffer, compute::dim(2, 1, 0).data(), compute::dim(2, 2, 1).data(), 0);

  expect("the buffer", on_host(pixels), {7, 8, 11, 12, 0});
}

CHECK(ImageRegionIsMapped) {
  auto image = numbered(compute::image2d(context(), 4, 3, byte_pixels()));
  const auto corner = compute::dim(1, 1);
  const auto region = compute::dim(2, 2);
  const cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE;
  const bool blocking = point.at(0) == "blocking";
  std::size_t row = 0;
  std::size_t slice = 0;
  compute::event mapped;

  auto* const pixels =
      static_cast<int*>(blocking ? queue().enqueue_map_image(image, flags, corner, region, row, slice)
                                 : queue().enqueue_map_image_async(image, flags, corner, region, row, slice, mapped));
  if (!blocking) mapped.wait();
  pixels[row / sizeof(int) + 1] = 100 + pixels[0];
  queue().enqueue_unmap_image(image, pixels);

  expect("the pixels", pixels_of(image), {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 106, 12});
  expect_sent("clEnqueueMapImage", "blocking_map", blocking ? CL_TRUE : CL_FALSE);
}

CHECK(SamplerKeepsItsContextAndModes) {
  const compute::image_sampler sampler(context(), true, compute::image_sampler::repeat, compute::image_sampler::linear);
  cl_addressing_mode addressing = 0;

  clGetSamplerInfo(sampler, CL_SAMPLER_ADDRESSING_MODE, sizeof addressing, &addressing, nullptr);

  expect("the addressing mode", addressing, CL_ADDRESS_REPEAT);
  expect("the filter mode", sampler.get_info<CL_SAMPLER_FILTER_MODE>(), CL_FILTER_LINEAR);
  expect_that("get_context()", sampler.get_context() == context(), "the given one");
}

}  // namespace checks
