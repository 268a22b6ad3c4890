package clcompat.jocl;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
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
    private static final int NAME_VERSION_SIZE = 68;

    /** The three arguments that end every query. */
    interface Query {
        void ask(long size, Pointer target, long[] sizeGot);
    }

    private Queries() { }

    static void register(Operations operations) {
        operations.value("get_info", r -> r.has("id") ? keep(r, query(r)) : decode(r.text("type"), query(r)));
    }

    static String text(Query query) {
        return untilNul(sized(query));
    }

    static long[] longs(Query query) {
        var buffer = sized(query).asLongBuffer();
        return IntStream.range(0, buffer.limit()).mapToLong(buffer::get).toArray();
    }

    private static Query query(Request r) {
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

    private static ByteBuffer fixed(Query query, int size) {
        var bytes = new byte[size];
        if (size > 0) {
            query.ask(size, Pointer.to(bytes), null);
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    private static ByteBuffer sized(Query query) {
        var size = new long[1];
        query.ask(0, null, size);
        return fixed(query, (int) size[0]);
    }

    private static String untilNul(ByteBuffer bytes) {
        return StandardCharsets.UTF_8.decode(bytes).toString().split("\0", -1)[0];
    }

    private static BigInteger unsigned(long bits) {
        return new BigInteger(Long.toUnsignedString(bits));
    }

    private static List<List<Object>> nameVersions(ByteBuffer entries) {
        return IntStream.iterate(0, at -> at < entries.limit(), at -> at + NAME_VERSION_SIZE)
            .mapToObj(at -> List.<Object>of(
                untilNul(entries.slice(at + Sizeof.cl_uint, NAME_VERSION_SIZE - Sizeof.cl_uint)),
                Integer.toUnsignedLong(entries.getInt(at))))
            .toList();
    }

    private static Object decode(String type, Query query) {
        return switch (type) {
            case "int" -> fixed(query, Sizeof.cl_int).getInt();
            case "uint", "bool" -> Integer.toUnsignedLong(fixed(query, Sizeof.cl_uint).getInt());
            case "ulong", "size", "handle", "pointer" -> unsigned(fixed(query, Sizeof.cl_ulong).getLong());
            case "string" -> text(query);
            case "sizes", "ulongs", "handles" -> Arrays.stream(longs(query)).mapToObj(Queries::unsigned).toList();
            case "name_versions" -> nameVersions(sized(query));
            case "image_format" -> {
                var format = fixed(query, 2 * Sizeof.cl_uint);
                yield List.of(format.getInt(), format.getInt());
            }
            default -> throw new IllegalArgumentException("unknown type");
        };
    }

    /** Asks for the addresses, which JOCL's objects hide, and then for the objects. */
    private static Object keep(Request r, Query query) {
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
        return switch (query.substring(query.lastIndexOf('_') + 1)) {
            case "PLATFORM" -> new cl_platform_id();
            case "DEVICE", "DEVICES" -> new cl_device_id();
            case "CONTEXT" -> new cl_context();
            case "QUEUE", "DEFAULT" -> new cl_command_queue();
            case "PROGRAM" -> new cl_program();
            default -> new cl_mem();
        };
    }
}
