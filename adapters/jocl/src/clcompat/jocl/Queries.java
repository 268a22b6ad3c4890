package clcompat.jocl;

import clcompat.kit.Kind;
import clcompat.kit.Operations;
import clcompat.kit.Query;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;
import org.jocl.cl_sampler;

/** Info queries. As in C, the caller brings the memory and knows the type. */
final class Queries {
    /** The three arguments that end every query. */
    interface Call extends Query {
        void ask(long size, Pointer target, long[] sizeGot);

        @Override
        default int size() {
            var size = new long[1];
            ask(0, null, size);
            return (int) size[0];
        }

        @Override
        default ByteBuffer bytes(int size) {
            var bytes = new byte[size];
            if (size > 0) {
                ask(size, Pointer.to(bytes), null);
            }
            return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        }
    }

    private Queries() { }

    static void register(Operations<Request> operations) {
        operations.value("get_info", r -> r.has("id") ? keep(r, query(r)) : query(r).as(r.text("type")));
    }

    static String text(Call query) {
        return query.text();
    }

    static long[] longs(Call query) {
        return query.longs();
    }

    private static Call query(Request r) {
        var o = r.object("object", Object.class);
        int code = r.integer("code");
        return switch (r.text("function")) {
            case "clGetPlatformInfo" -> (n, to, got) -> CL.clGetPlatformInfo((cl_platform_id) o, code, n, to, got);
            case "clGetDeviceInfo" -> (n, to, got) -> CL.clGetDeviceInfo((cl_device_id) o, code, n, to, got);
            case "clGetContextInfo" -> (n, to, got) -> CL.clGetContextInfo((cl_context) o, code, n, to, got);
            case "clGetCommandQueueInfo" ->
                (n, to, got) -> CL.clGetCommandQueueInfo((cl_command_queue) o, code, n, to, got);
            case "clGetMemObjectInfo" -> (n, to, got) -> CL.clGetMemObjectInfo((cl_mem) o, code, n, to, got);
            case "clGetImageInfo" -> (n, to, got) -> CL.clGetImageInfo((cl_mem) o, code, n, to, got);
            case "clGetPipeInfo" -> (n, to, got) -> CL.clGetPipeInfo((cl_mem) o, code, n, to, got);
            case "clGetSamplerInfo" -> (n, to, got) -> CL.clGetSamplerInfo((cl_sampler) o, code, n, to, got);
            case "clGetProgramInfo" -> (n, to, got) -> CL.clGetProgramInfo((cl_program) o, code, n, to, got);
            case "clGetProgramBuildInfo" ->
                (n, to, got) -> CL.clGetProgramBuildInfo((cl_program) o, r.device(), code, n, to, got);
            case "clGetKernelInfo" -> (n, to, got) -> CL.clGetKernelInfo((cl_kernel) o, code, n, to, got);
            case "clGetKernelArgInfo" ->
                (n, to, got) -> CL.clGetKernelArgInfo((cl_kernel) o, r.integer("index"), code, n, to, got);
            case "clGetKernelWorkGroupInfo" ->
                (n, to, got) -> CL.clGetKernelWorkGroupInfo((cl_kernel) o, r.device(), code, n, to, got);
            case "clGetEventInfo" -> (n, to, got) -> CL.clGetEventInfo((cl_event) o, code, n, to, got);
            case "clGetEventProfilingInfo" ->
                (n, to, got) -> CL.clGetEventProfilingInfo((cl_event) o, code, n, to, got);
            default -> throw new IllegalArgumentException("unknown function");
        };
    }

    /** Asks for the addresses, which JOCL's objects hide, and then for the objects. */
    private static Object keep(Request r, Call query) {
        var addresses = longs(query);
        if (addresses.length > 0 && addresses[0] != 0) {
            var found = Stream.generate(() -> emptyObject(r.text("name"))).limit(addresses.length)
                .toArray(NativePointerObject[]::new);
            query.ask((long) found.length * Sizeof.POINTER, Pointer.to(found), null);
            r.keep(Handles.retained(r, found[0]));
        }
        return r.text("type").equals("handles") ? addresses : addresses[0];
    }

    private static NativePointerObject emptyObject(String query) {
        return switch (Kind.answerTo(query)) {
            case PLATFORM -> new cl_platform_id();
            case DEVICE -> new cl_device_id();
            case CONTEXT -> new cl_context();
            case QUEUE -> new cl_command_queue();
            case PROGRAM -> new cl_program();
            default -> new cl_mem();
        };
    }
}
