package clcompat.jocl;

import clcompat.kit.Mapping;
import clcompat.kit.Operations;
import clcompat.kit.Unsupported;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_buffer_region;
import org.jocl.cl_mem;

/** Buffers and pipes, transfers and maps. */
final class Buffers {
    private Buffers() { }

    static void register(Operations<Request> operations) {
        operations.maker("create_buffer",
            r -> CL.clCreateBuffer(r.context(), r.number("flags"), r.number("size"), r.hostPointer(), null));
        operations.maker("create_buffer/from_host", Buffers::createFromArray);
        operations.maker("create_sub_buffer", r -> CL.clCreateSubBuffer(r.memory("buffer"), r.fields.optLong("flags"),
            CL.CL_BUFFER_CREATE_TYPE_REGION, new cl_buffer_region(r.number("origin"), r.number("size")), null));
        operations.action("write_buffer", Buffers::write);
        operations.action("write_buffer/temporary", Buffers::writeTemporary);
        operations.value("read_buffer", Buffers::read);
        operations.action("copy_buffer", r -> CL.clEnqueueCopyBuffer(r.queue(), r.memory("source"), r.memory("target"),
            r.number("source_offset"), r.number("target_offset"), r.number("size"),
            r.waitCount(), r.waitList(), r.newEvent()));
        operations.action("fill_buffer", r -> CL.clEnqueueFillBuffer(r.queue(), r.memory("buffer"),
            Pointer.to(r.bytes("pattern")), r.bytes("pattern").length, r.number("offset"), r.number("size"),
            r.waitCount(), r.waitList(), r.newEvent()));
        operations.action("write_rect", Buffers::writeRect);
        operations.value("read_rect", Buffers::readRect);
        operations.action("copy_rect", Buffers::copyRect);
        operations.value("map_buffer", Buffers::map);
        operations.action("unmap", Buffers::unmap);
        operations.action("migrate", r -> CL.clEnqueueMigrateMemObjects(r.queue(), r.count("buffers"),
            r.objects("buffers", cl_mem[]::new), r.number("flags"), r.waitCount(), r.waitList(), r.newEvent()));
        operations.maker("create_pipe",
            r -> CL.clCreatePipe(r.context(), 0, r.integer("packet_size"), r.integer("packets"), null, null));
        operations.action("on_destruction", r -> CL.clSetMemObjectDestructorCallback(r.memory("buffer"),
            (buffer, tag) -> r.session.calledBack(tag), r.fields.get("tag")));
    }

    private static cl_mem createFromArray(Request r) {
        if ((r.number("flags") & CL.CL_MEM_USE_HOST_PTR) != 0) {
            throw new Unsupported("the garbage collector may move an array");
        }
        var view = ByteBuffer.wrap(r.bytes("data")).order(ByteOrder.nativeOrder()).asIntBuffer();
        var numbers = IntStream.range(0, view.limit()).map(view::get).toArray();
        long size = (long) Sizeof.cl_int * numbers.length;
        return CL.clCreateBuffer(r.context(), r.number("flags"), size, Pointer.to(numbers), null);
    }

    /** JOCL keeps the memory of a non-blocking transfer until it is done. */
    private static void write(Request r) {
        var data = r.flag("blocking") ? ByteBuffer.wrap(r.bytes("data")) : r.direct("data");
        CL.clEnqueueWriteBuffer(r.queue(), r.memory("buffer"), r.flag("blocking"), r.number("offset"), data.capacity(),
            Pointer.to(data), r.waitCount(), r.waitList(), r.newEvent());
    }

    private static void writeTemporary(Request r) {
        write(r);
        System.gc();
        var reused = r.direct("data");
        while (reused.hasRemaining()) {
            reused.put((byte) 0xDD);
        }
    }

    private static String read(Request r) {
        boolean blocking = r.flag("blocking");
        var data = blocking ? ByteBuffer.allocate(r.integer("size")) : ByteBuffer.allocateDirect(r.integer("size"));
        CL.clEnqueueReadBuffer(r.queue(), r.memory("buffer"), blocking, r.number("offset"), data.capacity(),
            Pointer.to(data), r.waitCount(), r.waitList(), r.newEvent());
        return r.readInto(data);
    }

    private static void writeRect(Request r) {
        CL.clEnqueueWriteBufferRect(r.queue(), r.memory("buffer"), true, r.numbers("buffer_origin"),
            r.numbers("host_origin"), r.numbers("region"), r.rowPitch("buffer"), r.slicePitch("buffer"),
            r.rowPitch("host"), r.slicePitch("host"), Pointer.to(r.bytes("data")),
            r.waitCount(), r.waitList(), r.newEvent());
    }

    private static String readRect(Request r) {
        var data = r.bytes("data");
        CL.clEnqueueReadBufferRect(r.queue(), r.memory("buffer"), true, r.numbers("buffer_origin"),
            r.numbers("host_origin"), r.numbers("region"), r.rowPitch("buffer"), r.slicePitch("buffer"),
            r.rowPitch("host"), r.slicePitch("host"), Pointer.to(data), r.waitCount(), r.waitList(), r.newEvent());
        return HexFormat.of().formatHex(data);
    }

    private static void copyRect(Request r) {
        CL.clEnqueueCopyBufferRect(r.queue(), r.memory("source"), r.memory("target"), r.numbers("source_origin"),
            r.numbers("target_origin"), r.numbers("region"), r.rowPitch("source"), r.slicePitch("source"),
            r.rowPitch("target"), r.slicePitch("target"), r.waitCount(), r.waitList(), r.newEvent());
    }

    private static String map(Request r) {
        var contents = CL.clEnqueueMapBuffer(r.queue(), r.memory("buffer"), true, r.number("flags"),
            r.number("offset"), r.number("size"), r.waitCount(), r.waitList(), r.newEvent(), null);
        return r.mapped(r.memory("buffer"), contents);
    }

    private static void unmap(Request r) {
        var mapping = r.object("mapping", Mapping.class);
        if (mapping.owner() instanceof cl_mem buffer) {
            CL.clEnqueueUnmapMemObject(r.queue(), buffer, mapping.contents(),
                r.waitCount(), r.waitList(), r.newEvent());
        } else {
            CL.clEnqueueSVMUnmap(r.queue(), (Pointer) mapping.owner(), r.waitCount(), r.waitList(), r.newEvent());
        }
        r.take("mapping");
    }
}
