package clcompat.lwjgl;

import static clcompat.kit.Status.check;

import clcompat.kit.Kind;
import clcompat.kit.Operations;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongBiFunction;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL12;
import org.lwjgl.opencl.CL21;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;

/** Creating, building, compiling and linking programs. */
final class Programs {
    private Programs() { }

    static void register(Operations<Request> operations) {
        operations.maker("create_program", r -> Request.made(Kind.PROGRAM,
            status -> CL10.clCreateProgramWithSource(r.context(), r.text("source"), status)));
        operations.maker("create_program/pieces", r -> Request.made(Kind.PROGRAM,
            status -> CL10.clCreateProgramWithSource(r.context(), r.sourceLines(), status)));
        operations.maker("create_program_with_binary", r -> createOffHeap(r.binaries(), (binaries, status) ->
            CL10.clCreateProgramWithBinary(r.context(), r.required("devices"), binaries, null, status)));
        operations.maker("create_program_with_il", r -> createOffHeap(new byte[][] {r.bytes("il")},
            (il, status) -> CL21.clCreateProgramWithIL(r.context(), il[0], status)));
        operations.action("build_program",
            r -> check(CL10.clBuildProgram(r.handle("program"), r.handles("devices"), r.options(), null, 0)));
        operations.action("compile_program", Programs::compile);
        operations.maker("link_program", Programs::link);
        operations.value("get_binaries", Programs::binaries);
    }

    /** A program may be larger than LWJGL's stack. */
    private static Handle createOffHeap(byte[][] contents, ToLongBiFunction<ByteBuffer[], IntBuffer> create) {
        var buffers = Arrays.stream(contents).map(bytes -> MemoryUtil.memAlloc(bytes.length).put(0, bytes))
            .toArray(ByteBuffer[]::new);
        try {
            return Request.made(Kind.PROGRAM, status -> create.applyAsLong(buffers, status));
        } finally {
            Arrays.stream(buffers).forEach(MemoryUtil::memFree);
        }
    }

    private static void compile(Request r) {
        var headers = r.parts("headers");
        var programs = headers.isEmpty() ? null
            : MemoryStack.stackPointers(headers.stream().mapToLong(header -> header.handle("program")).toArray());
        var names = headers.isEmpty() ? null : MemoryStack.stackPointers(headers.stream()
            .mapToLong(header -> MemoryUtil.memAddress(MemoryStack.stackUTF8(header.text("name")))).toArray());
        check(CL12.clCompileProgram(r.handle("program"), null, r.options(), programs, names, null, 0));
    }

    /** A failed link may still make an object, which is the caller's to release. */
    private static Handle link(Request r) {
        var status = MemoryStack.stackInts(0);
        long program = CL12.clLinkProgram(r.context(), null, r.options(), r.handles("programs"), null, 0, status);
        if (status.get(0) != 0 && program != 0) {
            CL10.clReleaseProgram(program);
        }
        check(status.get(0));
        return new Handle(Kind.PROGRAM, program);
    }

    private static List<String> binaries(Request r) {
        long program = r.handle("program");
        Queries.Call sizes = (to, got) -> CL10.clGetProgramInfo(program, CL10.CL_PROGRAM_BINARY_SIZES, to, got);
        var binaries = Arrays.stream(sizes.longs()).mapToObj(size -> BufferUtils.createByteBuffer((int) size)).toList();
        var targets = MemoryStack.stackPointers(binaries.stream().mapToLong(MemoryUtil::memAddress).toArray());
        check(CL10.clGetProgramInfo(program, CL10.CL_PROGRAM_BINARIES, targets, null));
        return binaries.stream().map(Request::hex).toList();
    }
}
