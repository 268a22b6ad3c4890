package clcompat.jocl;

import clcompat.kit.Operations;
import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_context;

/** Shared virtual memory. */
final class SharedMemory {
    record Allocation(cl_context context, Pointer start) { }

    private SharedMemory() { }

    static void register(Operations<Request> operations) {
        operations.value("svm_alloc", SharedMemory::allocate);
        operations.action("svm_write",
            r -> copy(r, true, pointer(r, "svm", "offset"), Pointer.to(r.data()), r.data().capacity()));
        operations.value("svm_read", SharedMemory::read);
        operations.action("svm_copy", r -> copy(r, false, pointer(r, "target", "target_offset"),
            pointer(r, "source", "source_offset"), r.number("size")));
        operations.action("svm_fill", r -> CL.clEnqueueSVMMemFill(r.queue(), pointer(r, "svm", "offset"),
            Pointer.to(r.bytes("pattern")), r.bytes("pattern").length, r.number("size"),
            r.waitCount(), r.waitList(), r.newEvent()));
        operations.value("svm_map", SharedMemory::map);
    }

    static Pointer pointer(Request r, String key, String offset) {
        var start = r.object(key, Allocation.class).start();
        return r.number(offset) == 0 ? start : start.withByteOffset(r.number(offset));
    }

    private static boolean allocate(Request r) {
        var start = CL.clSVMAlloc(r.context(), r.number("flags"), r.number("size"), r.integer("alignment"));
        r.keep(new Allocation(r.context(), start));
        return start != null;
    }

    private static void copy(Request r, boolean blocking, Pointer target, Pointer source, long size) {
        CL.clEnqueueSVMMemcpy(r.queue(), blocking, target, source, size, r.waitCount(), r.waitList(), r.newEvent());
    }

    private static String read(Request r) {
        var data = ByteBuffer.allocateDirect(r.integer("size"));
        copy(r, true, Pointer.to(data), pointer(r, "svm", "offset"), data.capacity());
        return Request.hex(data);
    }

    private static String map(Request r) {
        var start = pointer(r, "svm", "offset");
        CL.clEnqueueSVMMap(r.queue(), true, r.number("flags"), start, r.number("size"),
            r.waitCount(), r.waitList(), r.newEvent());
        var contents = r.object("svm", Allocation.class).start().getByteBuffer(r.number("offset"), r.number("size"));
        return r.mapped(start, contents);
    }
}
