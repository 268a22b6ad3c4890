package clcompat.lwjgl;

import static clcompat.kit.Status.check;

import clcompat.kit.Kind;
import clcompat.kit.Mapping;
import clcompat.kit.Operations;
import clcompat.kit.Unsupported;
import java.nio.ByteBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CL12;
import org.lwjgl.opencl.CL20;
import org.lwjgl.opencl.CL30;
import org.lwjgl.opencl.CLBufferRegion;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;

/** Buffers and pipes, transfers and maps. */
final class Buffers {
    private Buffers() { }

    static void register(Operations<Request> operations) {
        operations.maker("create_buffer", r -> Request.made(Kind.MEMORY, status -> r.has("data")
            ? CL10.clCreateBuffer(r.context(), r.number("flags"), whole(r), status)
            : CL10.clCreateBuffer(r.context(), r.number("flags"), r.number("size"), status)));
        operations.maker("create_buffer/from_host", r -> Request.made(Kind.MEMORY,
            status -> CL10.clCreateBuffer(r.context(), r.number("flags"), r.hostMemory().asIntBuffer(), status)));
        operations.maker("create_buffer/with_properties", r -> Request.made(Kind.MEMORY, status -> r.has("data")
            ? CL30.clCreateBufferWithProperties(r.context(), null, r.number("flags"), whole(r), status)
            : CL30.clCreateBufferWithProperties(r.context(), null, r.number("flags"), r.number("size"), status)));
        operations.maker("create_sub_buffer", Buffers::createPart);
        operations.action("write_buffer", Buffers::write);
        operations.value("read_buffer", Buffers::read);
        operations.action("copy_buffer", r -> check(CL10.clEnqueueCopyBuffer(r.queue(), r.handle("source"),
            r.handle("target"), r.number("source_offset"), r.number("target_offset"), r.number("size"),
            r.waitList(), r.newEvent())));
        operations.action("fill_buffer", r -> check(CL12.clEnqueueFillBuffer(r.queue(), r.handle("buffer"),
            r.small("pattern"), r.number("offset"), r.number("size"), r.waitList(), r.newEvent())));
        operations.action("write_rect", Buffers::writeRect);
        operations.value("read_rect", Buffers::readRect);
        operations.action("copy_rect", Buffers::copyRect);
        operations.value("map_buffer", Buffers::map);
        operations.action("unmap", Buffers::unmap);
        operations.action("migrate", r -> check(CL12.clEnqueueMigrateMemObjects(r.queue(), r.required("buffers"),
            r.number("flags"), r.waitList(), r.newEvent())));
        operations.maker("create_pipe", r -> Request.made(Kind.MEMORY,
            status -> CL20.clCreatePipe(r.context(), 0, r.integer("packet_size"), r.integer("packets"), null, status)));
        operations.action("on_destruction", r -> check(CL11.clSetMemObjectDestructorCallback(r.handle("buffer"),
            Callbacks.onDestruction(r.session), r.number("tag"))));
    }

    private static ByteBuffer whole(Request r) {
        if (r.data().capacity() < r.number("size")) {
            throw new Unsupported("a buffer's size is that of its host memory");
        }
        return r.hostMemory().limit(r.integer("size"));
    }

    private static Handle createPart(Request r) {
        var region = CLBufferRegion.malloc(MemoryStack.stackGet()).set(r.number("origin"), r.number("size"));
        return Request.made(Kind.MEMORY, status -> CL11.clCreateSubBuffer(r.handle("buffer"), r.fields.optLong("flags"),
            CL11.CL_BUFFER_CREATE_TYPE_REGION, MemoryUtil.memByteBuffer(region), status));
    }

    private static void write(Request r) {
        if (!r.flag("blocking")) {
            r.session.lent.add(r.data());
        }
        check(CL10.clEnqueueWriteBuffer(r.queue(), r.handle("buffer"), r.flag("blocking"), r.number("offset"), r.data(),
            r.waitList(), r.newEvent()));
    }

    private static String read(Request r) {
        var data = BufferUtils.createByteBuffer(r.integer("size"));
        check(CL10.clEnqueueReadBuffer(r.queue(), r.handle("buffer"), r.flag("blocking"), r.number("offset"), data,
            r.waitList(), r.newEvent()));
        return r.readInto(data);
    }

    private static void writeRect(Request r) {
        check(CL11.clEnqueueWriteBufferRect(r.queue(), r.handle("buffer"), true, r.sizes("buffer_origin"),
            r.sizes("host_origin"), r.sizes("region"), r.rowPitch("buffer"), r.slicePitch("buffer"),
            r.rowPitch("host"), r.slicePitch("host"), r.data(), r.waitList(), r.newEvent()));
    }

    private static String readRect(Request r) {
        check(CL11.clEnqueueReadBufferRect(r.queue(), r.handle("buffer"), true, r.sizes("buffer_origin"),
            r.sizes("host_origin"), r.sizes("region"), r.rowPitch("buffer"), r.slicePitch("buffer"),
            r.rowPitch("host"), r.slicePitch("host"), r.data(), r.waitList(), r.newEvent()));
        return Request.hex(r.data());
    }

    private static void copyRect(Request r) {
        check(CL11.clEnqueueCopyBufferRect(r.queue(), r.handle("source"), r.handle("target"), r.sizes("source_origin"),
            r.sizes("target_origin"), r.sizes("region"), r.rowPitch("source"), r.slicePitch("source"),
            r.rowPitch("target"), r.slicePitch("target"), r.waitList(), r.newEvent()));
    }

    private static String map(Request r) {
        var status = MemoryStack.stackInts(0);
        var contents = CL10.clEnqueueMapBuffer(r.queue(), r.handle("buffer"), true, r.number("flags"),
            r.number("offset"), r.number("size"), r.waitList(), r.newEvent(), status, null);
        check(status.get(0));
        return r.mapped(r.handle("buffer"), contents);
    }

    private static void unmap(Request r) {
        var mapping = r.object("mapping", Mapping.class);
        check(mapping.owner() instanceof Long buffer
            ? CL10.clEnqueueUnmapMemObject(r.queue(), buffer, mapping.contents(), r.waitList(), r.newEvent())
            : CL20.clEnqueueSVMUnmap(r.queue(), mapping.contents(), r.waitList(), r.newEvent()));
        r.take("mapping");
    }
}
