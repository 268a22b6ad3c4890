package clcompat.jocl;

import clcompat.kit.Operations;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_program;

/** Creating, building, compiling and linking programs. */
final class Programs {
    private Programs() { }

    static void register(Operations<Request> operations) {
        operations.maker("create_program", r -> create(r, r.text("source")));
        operations.maker("create_program/pieces", r -> create(r, r.sourceLines()));
        operations.maker("create_program_with_binary", Programs::createWithBinary);
        operations.action("build_program",
            r -> CL.clBuildProgram(program(r), r.count("devices"), r.devices(), r.options(), null, null));
        operations.action("compile_program", Programs::compile);
        operations.maker("link_program", r -> CL.clLinkProgram(r.context(), 0, null, r.options(), r.count("programs"),
            r.objects("programs", cl_program[]::new), null, null, null));
        operations.value("get_binaries", Programs::binaries);
    }

    static cl_program program(Request r) {
        return r.object("program", cl_program.class);
    }

    private static cl_program create(Request r, String... pieces) {
        return CL.clCreateProgramWithSource(r.context(), pieces.length, pieces, null, null);
    }

    private static cl_program createWithBinary(Request r) {
        var binaries = r.binaries();
        var sizes = Arrays.stream(binaries).mapToLong(binary -> binary.length).toArray();
        return CL.clCreateProgramWithBinary(r.context(), r.count("devices"), r.devices(), sizes, binaries, null, null);
    }

    private static void compile(Request r) {
        var headers = r.parts("headers");
        var programs = headers.isEmpty() ? null : headers.stream().map(Programs::program).toArray(cl_program[]::new);
        var names = headers.isEmpty() ? null : headers.stream().map(part -> part.text("name")).toArray(String[]::new);
        CL.clCompileProgram(program(r), 0, null, r.options(), headers.size(), programs, names, null, null);
    }

    private static List<String> binaries(Request r) {
        var sizes = Queries.longs(
            (size, to, got) -> CL.clGetProgramInfo(program(r), CL.CL_PROGRAM_BINARY_SIZES, size, to, got));
        var binaries = Arrays.stream(sizes).mapToObj(size -> new byte[(int) size]).toList();
        var targets = binaries.stream().map(Pointer::to).toArray(Pointer[]::new);
        CL.clGetProgramInfo(program(r), CL.CL_PROGRAM_BINARIES, (long) targets.length * Sizeof.POINTER,
            Pointer.to(targets), null);
        return binaries.stream().map(HexFormat.of()::formatHex).toList();
    }
}
