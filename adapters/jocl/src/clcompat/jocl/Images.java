package clcompat.jocl;

import clcompat.kit.Operations;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_image_desc;
import org.jocl.cl_image_format;
import org.jocl.cl_mem;
import org.jocl.cl_sampler;

/** Images and samplers. */
final class Images {
    private Images() { }

    static void register(Operations<Request> operations) {
        operations.value("list_image_formats", Images::formats);
        operations.maker("create_image", r -> r.session.olderThan12 ? createByDimension(r) : create(r));
        operations.action("write_image", r -> CL.clEnqueueWriteImage(r.queue(), r.memory("image"), true,
            r.numbers("origin"), r.numbers("region"), r.number("row_pitch"), 0, Pointer.to(r.bytes("data")),
            r.waitCount(), r.waitList(), r.newEvent()));
        operations.value("read_image", Images::read);
        operations.action("copy_image", r -> CL.clEnqueueCopyImage(r.queue(), r.memory("source"), r.memory("target"),
            r.numbers("source_origin"), r.numbers("target_origin"), r.numbers("region"),
            r.waitCount(), r.waitList(), r.newEvent()));
        operations.action("copy_buffer_to_image", r -> CL.clEnqueueCopyBufferToImage(r.queue(), r.memory("buffer"),
            r.memory("image"), r.number("offset"), r.numbers("origin"), r.numbers("region"),
            r.waitCount(), r.waitList(), r.newEvent()));
        operations.action("fill_image", r -> CL.clEnqueueFillImage(r.queue(), r.memory("image"),
            Pointer.to(r.integers("color")),
            r.numbers("origin"), r.numbers("region"), r.waitCount(), r.waitList(), r.newEvent()));
        operations.maker("create_sampler", Images::createSampler);
    }

    private static List<List<Integer>> formats(Request r) {
        var count = new int[1];
        CL.clGetSupportedImageFormats(r.context(), r.number("flags"), r.integer("image_type"), 0, null, count);
        var formats = new cl_image_format[count[0]];
        if (formats.length > 0) {
            CL.clGetSupportedImageFormats(r.context(), r.number("flags"), r.integer("image_type"), formats.length,
                formats, null);
        }
        return Arrays.stream(formats).map(each -> List.of(each.image_channel_order, each.image_channel_data_type))
            .toList();
    }

    private static cl_image_format format(Request r) {
        var format = new cl_image_format();
        format.image_channel_order = (int) r.numbers("format")[0];
        format.image_channel_data_type = (int) r.numbers("format")[1];
        return format;
    }

    private static cl_mem create(Request r) {
        var shape = Arrays.copyOf(r.numbers("shape"), 3);
        var description = new cl_image_desc();
        description.image_type = r.count("shape") == 3 ? CL.CL_MEM_OBJECT_IMAGE3D : CL.CL_MEM_OBJECT_IMAGE2D;
        description.image_width = shape[0];
        description.image_height = shape[1];
        description.image_depth = shape[2];
        description.image_row_pitch = r.number("row_pitch");
        return CL.clCreateImage(r.context(), r.number("flags"), format(r), description, r.hostPointer(), null);
    }

    @SuppressWarnings("deprecation")
    private static cl_mem createByDimension(Request r) {
        var shape = r.numbers("shape");
        cl_image_format[] format = {format(r)};
        return shape.length == 3
            ? CL.clCreateImage3D(r.context(), r.number("flags"), format, shape[0], shape[1], shape[2],
                r.number("row_pitch"), 0, r.hostPointer(), null)
            : CL.clCreateImage2D(r.context(), r.number("flags"), format, shape[0], shape[1],
                r.number("row_pitch"), r.hostPointer(), null);
    }

    private static String read(Request r) {
        var data = r.bytes("data");
        CL.clEnqueueReadImage(r.queue(), r.memory("image"), true, r.numbers("origin"), r.numbers("region"),
            r.number("row_pitch"), 0, Pointer.to(data), r.waitCount(), r.waitList(), r.newEvent());
        return HexFormat.of().formatHex(data);
    }

    /** Only the 1.x call works on every version. */
    @SuppressWarnings("deprecation")
    private static cl_sampler createSampler(Request r) {
        return CL.clCreateSampler(r.context(), r.flag("normalized"), r.integer("addressing"), r.integer("filter"),
            null);
    }
}
