// Images of each type, and samplers.

#include "oracles.hpp"

namespace checks {

// Makes the image that the point names, 4 wide, 3 high and 2 deep as far as it has these. Gives its region too.
std::pair<cl::Memory, Triple> image_of_point(Numbers& host, std::size_t row_pitch, std::size_t slice_pitch) {
  constexpr cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
  const auto& type = point.at(0);
  if (type == "1d") return {cl::Image1D(context(), flags, rgba, 4, host.data()), {4, 1, 1}};
  if (type == "1d_array") return {cl::Image1DArray(context(), flags, rgba, 3, 4, row_pitch, host.data()), {4, 3, 1}};
  if (type == "2d") return {cl::Image2D(context(), flags, rgba, 4, 3, row_pitch, host.data()), {4, 3, 1}};
  if (type == "3d")
    return {cl::Image3D(context(), flags, rgba, 4, 3, 2, row_pitch, slice_pitch, host.data()), {4, 3, 2}};
  return {cl::Image2DArray(context(), flags, rgba, 2, 4, 3, row_pitch, slice_pitch, host.data()), {4, 3, 2}};
}

CHECK(ImageHasItsTypeAndPixels) {
  const std::map<std::string, cl_mem_object_type> types{{"1d", CL_MEM_OBJECT_IMAGE1D},
                                                        {"1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY},
                                                        {"2d", CL_MEM_OBJECT_IMAGE2D},
                                                        {"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY},
                                                        {"3d", CL_MEM_OBJECT_IMAGE3D}};
  auto host = counting(24);

  const auto [image, region] = image_of_point(host, 0, 0);

  expect("the type", image.getInfo<CL_MEM_TYPE>(), types.at(point.at(0)));
  expect_sent("clCreateImage", "flags", CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);
  expect_elements("the pixels", pixels_of(image, region), counting(region[0] * region[1] * region[2]));
}

CHECK(ImageSkipsThePaddingOfItsPitches) {
  Numbers host(40, -1);
  for (int pixel = 0; pixel < 24; ++pixel) host[pixel / 12 * 20 + pixel / 4 % 3 * 5 + pixel % 4] = pixel + 1;

  const auto [image, region] = image_of_point(host, 5 * word, 20 * word);

  expect_elements("the pixels", pixels_of(image, region), counting(region[0] * region[1] * region[2]));
}

CHECK(ImageTellsItsShape) {
  const cl::Image2DArray image(context(), CL_MEM_READ_ONLY, rgba, 2, 5, 3, 0, 0);

  expect("the width", image.getImageInfo<CL_IMAGE_WIDTH>(), 5);
  expect("the height", image.getImageInfo<CL_IMAGE_HEIGHT>(), 3);
  expect("the number of layers", image.getImageInfo<CL_IMAGE_ARRAY_SIZE>(), 2);
  expect("the size of a pixel", image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>(), word);
  expect("the order of channels", image.getImageInfo<CL_IMAGE_FORMAT>().image_channel_order, CL_RGBA);
  expect_same("its buffer", image.getImageInfo<CL_IMAGE_BUFFER>()(), nullptr);
}

CHECK(ImageOverABufferShowsItsData) {
  const auto buffer = buffer_of(counting(8));

  const cl::Image1DBuffer image(context(), CL_MEM_READ_ONLY, rgba, 6, buffer);

  expect("the width", image.getImageInfo<CL_IMAGE_WIDTH>(), 6);
  expect_same("its buffer", image.getImageInfo<CL_IMAGE_BUFFER>()(), buffer());
  expect_elements("the pixels", pixels_of(image, {6, 1, 1}), counting(6));
}

CHECK(PlaneOverABufferKeepsItsPitch) {
  const std::size_t pitch = 4 * std::max(of_device<cl_uint>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), 1U);
  Numbers host(2 * pitch);
  std::copy_n(counting(3).begin(), 3, &host[0]);
  std::copy_n(counting(3, 4).begin(), 3, &host[pitch]);
  const auto buffer = buffer_of(host);

  const cl::Image2D image(context(), rgba, buffer, 3, 2, pitch * word);

  expect_elements("the pixels", pixels_of(image, {3, 2, 1}), counting(6));
}

std::vector<cl::ImageFormat> formats_to_read() {
  std::vector<cl::ImageFormat> formats;
  context().getSupportedImageFormats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &formats);
  return formats;
}

CHECK(ViewOfAnImageChangesOnlyTheOrder) {
  const auto is_srgb = [](const cl::ImageFormat& format) { return format.image_channel_order == CL_sRGBA; };
  device_needs(std::ranges::any_of(formats_to_read(), is_srgb), "sRGB images");
  const cl_channel_order from = point.at(0) == "to_srgb" ? CL_RGBA : CL_sRGBA;
  const cl_channel_order to = point.at(0) == "to_srgb" ? CL_sRGBA : CL_RGBA;
  auto host = counting(12);
  const cl::Image2D source(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, cl::ImageFormat(from, CL_UNORM_INT8), 4,
                           3, 0, host.data());

  const cl::Image2D view(context(), to, source);

  const auto format = asked<cl_image_format>(clGetImageInfo, view(), CL_IMAGE_FORMAT);
  expect("the order of channels", format.image_channel_order, to);
  expect("the type of a channel", format.image_channel_data_type, CL_UNORM_INT8);
  expect_elements("the pixels", pixels_of(view, {4, 3, 1}), host);
}

CHECK(FormatsAreTheDrivers) {
  const auto formats = formats_to_read();
  std::vector<cl_image_format> plain(formats.size() + 1);
  cl_uint count = 0;
  must(clGetSupportedImageFormats(context()(), CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, plain.size(), plain.data(),
                                  &count));

  expect_that(
      "the formats",
      count == formats.size() && std::memcmp(formats.data(), plain.data(), count * sizeof(cl_image_format)) == 0,
      "those of the C API");
}

CHECK(FormatIsCopiedWhole) {
  cl::ImageFormat assigned;
  assigned = cl::ImageFormat(CL_BGRA, CL_FLOAT);
  const std::vector copies(1, assigned);

  expect("the order of channels", copies[0].image_channel_order, CL_BGRA);
  expect("the type of a channel", copies[0].image_channel_data_type, CL_FLOAT);
}

template <class Colour>
void expect_fill_with(cl_channel_type type, const Colour& colour) {
  Numbers host(12);
  const cl::Image2D image(context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, cl::ImageFormat(CL_RGBA, type), 3, 1, 0,
                          host.data());
  Numbers expected(12);
  std::memcpy(&expected[4], &colour, sizeof colour);
  Ordering order;

  queue().enqueueFillImage(image, colour, Triple{1, 0, 0}, Triple{1, 1, 1}, &order.before, &order.after);

  order.expect_kept("clEnqueueFillImage", queue());
  queue().enqueueReadImage(image, CL_TRUE, Triple{}, Triple{3, 1, 1}, 0, 0, host.data());
  expect_elements("the channels", host, expected);
}

CHECK(FillTakesEachTypeOfColour) {
  if (point.at(0) == "float") expect_fill_with(CL_FLOAT, cl_float4{{0.5F, -2, 3, 4}});
  if (point.at(0) == "int") expect_fill_with(CL_SIGNED_INT32, cl_int4{{-1, 2, -3, 4}});
  if (point.at(0) == "uint") expect_fill_with(CL_UNSIGNED_INT32, cl_uint4{{1, 2, 3, 4000000000}});
}

CHECK(MapOfAVolumeTellsItsPitches) {
  auto host = counting(24);
  const cl::Image3D image(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, rgba, 4, 3, 2, 0, 0, host.data());
  cl::size_type row = 0;
  cl::size_type slice = 0;
  Ordering order;

  auto* mapped = static_cast<cl_int*>(queue().enqueueMapImage(
      image, CL_TRUE, CL_MAP_READ, Triple{1, 1, 0}, Triple{2, 2, 2}, &row, &slice, &order.before, &order.after));

  order.expect_kept("clEnqueueMapImage", queue());
  expect_elements<cl_int>("the corner and its neighbours",
                          {mapped[0], mapped[1], mapped[row / word], mapped[slice / word]}, {6, 7, 10, 18});
  queue().enqueueUnmapMemObject(image, mapped);
  queue().finish();
}

CHECK(SamplerKeepsItsModes) {
  const cl::Sampler sampler(context(), CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR);

  expect("normalised coordinates", sampler.getInfo<CL_SAMPLER_NORMALIZED_COORDS>(), CL_TRUE);
  expect("the addressing", sampler.getInfo<CL_SAMPLER_ADDRESSING_MODE>(), CL_ADDRESS_MIRRORED_REPEAT);
  expect("the filter", sampler.getInfo<CL_SAMPLER_FILTER_MODE>(), CL_FILTER_LINEAR);
  expect_same("the context", sampler.getInfo<CL_SAMPLER_CONTEXT>()(), context()());
}

CHECK(KernelReadsThroughASampler) {
  const cl::Program program(context(), R"(
    kernel void sample(read_only image2d_t image, sampler_t sampler, global int* out) {
      *out = as_int(convert_uchar4(read_imageui(image, sampler, (int2)(9, 1))));
    })");
  program.build();
  const auto image = image_of(counting(12), 4);
  const cl::Sampler sampler(context(), CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
  const auto out = buffer_of({0});

  cl::KernelFunctor<cl::Image2D, cl::Sampler, cl::Buffer>(program, "sample")(cl::EnqueueArgs(queue(), cl::NDRange(1)),
                                                                             image, sampler, out);

  expect_elements("the pixel past the edge", contents(out), {8});
}

}  // namespace checks
