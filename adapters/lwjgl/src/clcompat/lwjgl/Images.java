package clcompat.lwjgl;

import static clcompat.kit.Status.check;

import clcompat.kit.Kind;
import clcompat.kit.Operations;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL12;
import org.lwjgl.opencl.CLImageDesc;
import org.lwjgl.opencl.CLImageFormat;
import org.lwjgl.system.MemoryStack;

/** Images and samplers. */
final class Images {
    private Images() { }

    static void register(Operations<Request> operations) {
        operations.value("list_image_formats", Images::formats);
        operations.maker("create_image", r -> Request.made(Kind.MEMORY,
            status -> r.session.olderThan12 ? createByDimension(r, status) : create(r, status)));
        operations.action("write_image", r -> check(CL10.clEnqueueWriteImage(r.queue(), r.handle("image"), true,
            r.sizes("origin"), r.sizes("region"), r.number("row_pitch"), 0, r.data(), r.waitList(), r.newEvent())));
        operations.value("read_image", Images::read);
        operations.action("copy_image", r -> check(CL10.clEnqueueCopyImage(r.queue(), r.handle("source"),
            r.handle("target"), r.sizes("source_origin"), r.sizes("target_origin"), r.sizes("region"),
            r.waitList(), r.newEvent())));
        operations.action("copy_buffer_to_image", r -> check(CL10.clEnqueueCopyBufferToImage(r.queue(),
            r.handle("buffer"), r.handle("image"), r.number("offset"), r.sizes("origin"), r.sizes("region"),
            r.waitList(), r.newEvent())));
        operations.action("fill_image", r -> check(CL12.clEnqueueFillImage(r.queue(), r.handle("image"),
            MemoryStack.stackInts(r.integers("color")),
            r.sizes("origin"), r.sizes("region"), r.waitList(), r.newEvent())));
        operations.maker("create_sampler", r -> Request.made(Kind.SAMPLER, status -> CL10.clCreateSampler(r.context(),
            r.flag("normalized"), r.integer("addressing"), r.integer("filter"), status)));
    }

    private static List<List<Integer>> formats(Request r) {
        var count = MemoryStack.stackInts(0);
        check(CL10.clGetSupportedImageFormats(r.context(), r.number("flags"), r.integer("image_type"), null, count));
        var formats = CLImageFormat.create(count.get(0));
        if (formats.hasRemaining()) {
            check(CL10.clGetSupportedImageFormats(r.context(), r.number("flags"), r.integer("image_type"), formats,
                (IntBuffer) null));
        }
        return formats.stream().map(each -> List.of(each.image_channel_order(), each.image_channel_data_type()))
            .toList();
    }

    private static CLImageFormat format(Request r) {
        var format = r.numbers("format");
        return CLImageFormat.malloc(MemoryStack.stackGet()).set((int) format[0], (int) format[1]);
    }

    private static long create(Request r, IntBuffer status) {
        var shape = Arrays.copyOf(r.numbers("shape"), 3);
        var description = CLImageDesc.calloc(MemoryStack.stackGet())
            .image_type(r.count("shape") == 3 ? CL10.CL_MEM_OBJECT_IMAGE3D : CL10.CL_MEM_OBJECT_IMAGE2D)
            .image_width(shape[0]).image_height(shape[1]).image_depth(shape[2]).image_row_pitch(r.number("row_pitch"));
        return CL12.clCreateImage(r.context(), r.number("flags"), format(r), description, r.hostMemory(), status);
    }

    private static long createByDimension(Request r, IntBuffer status) {
        var shape = r.numbers("shape");
        return shape.length == 3
            ? CL10.clCreateImage3D(r.context(), r.number("flags"), format(r), shape[0], shape[1], shape[2],
                r.number("row_pitch"), 0, r.hostMemory(), status)
            : CL10.clCreateImage2D(r.context(), r.number("flags"), format(r), shape[0], shape[1],
                r.number("row_pitch"), r.hostMemory(), status);
    }

    private static String read(Request r) {
        check(CL10.clEnqueueReadImage(r.queue(), r.handle("image"), true, r.sizes("origin"), r.sizes("region"),
            r.number("row_pitch"), 0, r.data(), r.waitList(), r.newEvent()));
        return Request.hex(r.data());
    }
}
