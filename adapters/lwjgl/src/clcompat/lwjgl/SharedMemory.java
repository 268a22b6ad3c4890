package clcompat.lwjgl;

import static clcompat.kit.Status.check;

import clcompat.kit.Operations;
import clcompat.kit.Unsupported;
import java.nio.ByteBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CL20;
import org.lwjgl.opencl.CL21;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;

/** Shared virtual memory, which LWJGL gives as a ByteBuffer. A call's size is that of the slice that it is given. */
final class SharedMemory {
    record Allocation(long context, ByteBuffer bytes) { }

    private SharedMemory() { }

    static void register(Operations<Request> operations) {
        operations.value("svm_alloc", SharedMemory::allocate);
        operations.action("svm_write", r -> copy(r, true, span(r, "svm", "offset", r.data().capacity()), r.data()));
        operations.value("svm_read", SharedMemory::read);
        operations.action("svm_copy", r -> copy(r, false, span(r, "target", "target_offset", r.integer("size")),
            span(r, "source", "source_offset", r.integer("size"))));
        operations.action("svm_fill", r -> check(CL20.clEnqueueSVMMemFill(r.queue(),
            span(r, "svm", "offset", r.integer("size")), r.small("pattern"), r.waitList(), r.newEvent())));
        operations.value("svm_map", SharedMemory::map);
        operations.action("svm_migrate", r -> check(CL21.clEnqueueSVMMigrateMem(r.queue(),
            MemoryStack.stackPointers(MemoryUtil.memAddress(r.object("svm", Allocation.class).bytes())),
            MemoryStack.stackPointers(r.number("size")), r.number("flags"), r.waitList(), r.newEvent())));
    }

    static ByteBuffer span(Request r, String key, String offset, int size) {
        var bytes = r.object(key, Allocation.class).bytes();
        if (r.number(offset) + size > bytes.capacity()) {
            throw new Unsupported("a slice cannot pass the end of its allocation");
        }
        return bytes.slice(r.integer(offset), size);
    }

    private static boolean allocate(Request r) {
        var bytes = CL20.clSVMAlloc(r.context(), r.number("flags"), r.number("size"), r.integer("alignment"));
        r.keep(new Allocation(r.context(), bytes));
        return bytes != null;
    }

    private static void copy(Request r, boolean blocking, ByteBuffer target, ByteBuffer source) {
        check(CL20.clEnqueueSVMMemcpy(r.queue(), blocking, target, source, r.waitList(), r.newEvent()));
    }

    private static String read(Request r) {
        var data = BufferUtils.createByteBuffer(r.integer("size"));
        copy(r, true, data, span(r, "svm", "offset", data.capacity()));
        return Request.hex(data);
    }

    private static String map(Request r) {
        var contents = span(r, "svm", "offset", r.integer("size"));
        check(CL20.clEnqueueSVMMap(r.queue(), true, r.number("flags"), contents, r.waitList(), r.newEvent()));
        return r.mapped(null, contents);
    }
}
