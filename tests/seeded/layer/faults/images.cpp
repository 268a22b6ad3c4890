#include "../fault.hpp"

FAULT(image_write_reads, "Calls the image read where it should write") {
  wrapper.clEnqueueWriteImage = [](auto queue, auto image, auto blocking, auto origin, auto region, auto row_pitch,
                                   auto slice_pitch, auto host, auto... rest) {
    return driver.clEnqueueReadImage(queue, image, blocking, origin, region, row_pitch, slice_pitch,
                                     const_cast<void*>(host), rest...);
  };
}

FAULT(image_read_pitch_dropped, "Drops the row pitch of an image read") {
  ALTER(clEnqueueReadImage, [](auto, auto, auto, auto, auto, auto& pitch, auto...) { pitch = 0; });
}

FAULT(image_height_and_depth_swapped, "Swaps the height and depth of a 3D image") {
  ALTER(clCreateImage, [](auto, auto, auto, auto& description, auto...) {
    auto& swapped = kept(*description);
    if (swapped.image_type == CL_MEM_OBJECT_IMAGE3D) std::swap(swapped.image_height, swapped.image_depth);
    description = &swapped;
  });
}

FAULT(image_copy_origins_swapped, "Swaps the origins of an image copy") {
  ALTER(clEnqueueCopyImage, [](auto, auto, auto, auto& from, auto& to, auto...) { std::swap(from, to); });
}

FAULT(fill_color_without_alpha, "Copies three of a fill colour's four channels") {
  ALTER(clEnqueueFillImage, [](auto, auto, auto& color, auto...) {
    color = std::memcpy(kept(std::vector<cl_uint>(4)).data(), color, 3 * sizeof(cl_uint));
  });
}

FAULT(sampler_filter_dropped, "Leaves the filter out of a sampler's properties") {
  ALTER(clCreateSamplerWithProperties, [](auto, auto& properties, auto) {
    auto& others = kept(std::vector<cl_sampler_properties>());
    for (; properties[0] != 0; properties += 2) {
      if (properties[0] != CL_SAMPLER_FILTER_MODE) others.insert(others.end(), properties, properties + 2);
    }
    others.push_back(0);
    properties = others.data();
  });
}

FAULT(formats_always_of_2d_images, "Lists the formats of 2D images, whichever type was asked for") {
  ALTER(clGetSupportedImageFormats, [](auto, auto, auto& type, auto...) { type = CL_MEM_OBJECT_IMAGE2D; });
}
