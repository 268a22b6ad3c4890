"""Faults in making images and in commands on them."""

from collections.abc import Iterator

from clcompat.opencl.calls import Call, shape
from clcompat.opencl.objects import Memory, Objects, image_extent
from clcompat.trace.diagnosis.explanation import Explanation, Fault


def creation_faults(call: Call, objects: Objects) -> Iterator[Fault]:
    extent, device = image_extent(call), objects.device_of(call)
    if not (device and any(device.image_2d) and len(extent) > 1):
        return
    limit = device.image_2d if len(extent) == 2 else device.image_3d
    if limit and not all(0 < size <= most for size, most in zip(extent, limit, strict=True)):
        cause = f"The image is {shape(extent)} pixels; the device allows 1 to {shape(limit)}."
        remedy = f"Keep within CL_DEVICE_IMAGE{len(extent)}D_MAX_WIDTH and its like, or use tiles or a buffer."
        yield Fault(
            "CL_INVALID_IMAGE_SIZE CL_INVALID_IMAGE_DESCRIPTOR CL_INVALID_OPERATION", Explanation(cause, remedy)
        )


def region_faults(call: Call, objects: Objects) -> Iterator[Fault]:
    region = call.args["region"]
    for side in ("", "src_", "dst_"):
        image, origin = objects.find(call.args.get(f"{side}image"), Memory), call.args.get(f"{side}origin")
        if not (image and image.extent and origin and region):
            continue
        rows = zip(origin, region, (*image.extent, 1, 1), strict=False)
        if any(size == 0 or start + size > whole for start, size, whole in rows):
            cause = f"The command covers {shape(region)} pixels from {tuple(origin)}, and the image has "
            remedy = "A region counts pixels, not bytes. In an unused dimension it is 1, and the origin 0."
            yield Fault("CL_INVALID_VALUE", Explanation(f"{cause}{shape(image.extent)}.", remedy))
