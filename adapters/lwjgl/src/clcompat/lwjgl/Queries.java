package clcompat.lwjgl;

import static clcompat.kit.Status.check;

import clcompat.kit.Kind;
import clcompat.kit.Operations;
import clcompat.kit.Query;
import java.nio.ByteBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL12;
import org.lwjgl.opencl.CL20;
import org.lwjgl.system.MemoryStack;

/** Info queries. */
final class Queries {
    /** The two arguments that end every query. */
    interface Call extends Query {
        int ask(ByteBuffer target, PointerBuffer sizeGot);

        @Override
        default int size() {
            var size = MemoryStack.stackCallocPointer(1);
            check(ask(null, size));
            return (int) size.get(0);
        }

        @Override
        default ByteBuffer bytes(int size) {
            var bytes = BufferUtils.createByteBuffer(size);
            if (size > 0) {
                check(ask(bytes, null));
            }
            return bytes;
        }
    }

    private Queries() { }

    static void register(Operations<Request> operations) {
        operations.value("get_info", r -> r.has("id") ? keep(r) : query(r).as(r.text("type")));
    }

    static String text(Call query) {
        return query.text();
    }

    private static Call query(Request r) {
        long o = r.handle("object");
        int code = r.integer("code");
        return switch (r.text("function")) {
            case "clGetPlatformInfo" -> (to, got) -> CL10.clGetPlatformInfo(o, code, to, got);
            case "clGetDeviceInfo" -> (to, got) -> CL10.clGetDeviceInfo(o, code, to, got);
            case "clGetContextInfo" -> (to, got) -> CL10.clGetContextInfo(o, code, to, got);
            case "clGetCommandQueueInfo" -> (to, got) -> CL10.clGetCommandQueueInfo(o, code, to, got);
            case "clGetMemObjectInfo" -> (to, got) -> CL10.clGetMemObjectInfo(o, code, to, got);
            case "clGetImageInfo" -> (to, got) -> CL10.clGetImageInfo(o, code, to, got);
            case "clGetPipeInfo" -> (to, got) -> CL20.clGetPipeInfo(o, code, to, got);
            case "clGetSamplerInfo" -> (to, got) -> CL10.clGetSamplerInfo(o, code, to, got);
            case "clGetProgramInfo" -> (to, got) -> CL10.clGetProgramInfo(o, code, to, got);
            case "clGetKernelInfo" -> (to, got) -> CL10.clGetKernelInfo(o, code, to, got);
            case "clGetEventInfo" -> (to, got) -> CL10.clGetEventInfo(o, code, to, got);
            case "clGetEventProfilingInfo" -> (to, got) -> CL10.clGetEventProfilingInfo(o, code, to, got);
            case "clGetKernelArgInfo" -> (to, got) -> CL12.clGetKernelArgInfo(o, r.integer("index"), code, to, got);
            case "clGetProgramBuildInfo" ->
                (to, got) -> CL10.clGetProgramBuildInfo(o, r.handle("device"), code, to, got);
            case "clGetKernelWorkGroupInfo" ->
                (to, got) -> CL10.clGetKernelWorkGroupInfo(o, r.handle("device"), code, to, got);
            default -> throw new IllegalArgumentException("unknown function");
        };
    }

    private static Object keep(Request r) {
        boolean isList = r.text("type").equals("handles");
        var addresses = isList ? query(r).longs() : new long[] {query(r).bytes(Long.BYTES).getLong()};
        if (addresses.length > 0 && addresses[0] != 0) {
            r.keep(Handles.retained(r, new Handle(Kind.answerTo(r.text("name")), addresses[0])));
        }
        return isList ? addresses : addresses[0];
    }
}
