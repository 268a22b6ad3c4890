package clcompat.lwjgl;

import static clcompat.kit.Status.check;

import clcompat.kit.Kind;
import clcompat.kit.Operations;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL12;
import org.lwjgl.opencl.CL20;

/** Releasing, copying and comparing any object. */
final class Handles {
    private Handles() { }

    static void register(Operations<Request> operations) {
        operations.action("release", Handles::release);
        operations.maker("duplicate", r -> retained(r, r.object("object", Handle.class)));
        operations.value("same_object", r -> r.handle("left") == r.handle("right"));
    }

    static Handle retained(Request r, Handle handle) {
        count(r, handle, true);
        return handle;
    }

    private static void release(Request r) {
        var object = r.take("object");
        if (object instanceof SharedMemory.Allocation allocation && allocation.bytes() != null) {
            CL20.clSVMFree(allocation.context(), allocation.bytes());
        } else if (object instanceof Handle handle) {
            count(r, handle, false);
        }
    }

    private static void count(Request r, Handle handle, boolean up) {
        // Devices have been counted only since OpenCL 1.2.
        if (handle.kind() == Kind.DEVICE && r.session.olderThan12) {
            return;
        }
        long o = handle.address();
        check(switch (handle.kind()) {
            case PLATFORM -> CL10.CL_SUCCESS;
            case DEVICE -> up ? CL12.clRetainDevice(o) : CL12.clReleaseDevice(o);
            case CONTEXT -> up ? CL10.clRetainContext(o) : CL10.clReleaseContext(o);
            case QUEUE -> up ? CL10.clRetainCommandQueue(o) : CL10.clReleaseCommandQueue(o);
            case MEMORY -> up ? CL10.clRetainMemObject(o) : CL10.clReleaseMemObject(o);
            case SAMPLER -> up ? CL10.clRetainSampler(o) : CL10.clReleaseSampler(o);
            case PROGRAM -> up ? CL10.clRetainProgram(o) : CL10.clReleaseProgram(o);
            case KERNEL -> up ? CL10.clRetainKernel(o) : CL10.clReleaseKernel(o);
            case EVENT -> up ? CL10.clRetainEvent(o) : CL10.clReleaseEvent(o);
        });
    }
}
