import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;

/**
 * Confirms the findings of ci/baselines/jocl.toml without clcompat, on the first device. Without NAME it lists them.
 * Each prints what it expected and what it got. Two need the stand-ins, and too_new needs an OpenCL 1.x device.
 *
 * <pre>
 * java -cp jocl-2.0.6.jar Findings.java NAME
 *
 * cc -shared -fPIC stand_ins.c -Wl,--no-as-needed -lOpenCL -o stand_ins.so
 * java -cp jocl-2.0.6.jar Findings.java masked_build ./stand_ins.so    # or link_object
 * </pre>
 */
@SuppressWarnings("deprecation")
public final class Findings {
    private record Finding(String expected, Callable<Object> steps) { }

    private static final Map<String, Finding> FINDINGS = new TreeMap<>(Map.ofEntries(
        finding("all_types", "ffffffff, as in OpenCL", () -> Long.toHexString(CL.CL_DEVICE_TYPE_ALL)),
        finding("svm_host_memory", "0, for a copy from a direct buffer", () -> svmCopy(svm(), hostMemory())),
        finding("svm_offset", "0, for a copy to an offset", () -> svmCopy(svm().withByteOffset(64), svm())),
        finding("svm_pattern", "0, for a fill", Findings::svmFill),
        finding("guard_leak", "as many references to a terminated write's event with exceptions as without",
            () -> terminatedWrite(true) + " with, " + terminatedWrite(false) + " without"),
        finding("guard_thread", "0, on Oclgrind too, after a write that waited for an event", Findings::gatedWrite),
        finding("link_object", "as many references to the context as before the link", Findings::linkReferences),
        finding("compile_log", "the compiler's messages", () -> compiled("broken")),
        finding("link_log", "a log that names absent", () -> link("void absent(); kernel void f() { absent(); }")),
        finding("masked_build", "CL_BUILD_PROGRAM_FAILURE", Findings::buildBroken),
        finding("no_call", "a text that names clCreateBuffer", Findings::emptyBuffer),
        finding("too_new", "a refusal that names OpenCL 2.0", Findings::pipe)));

    private static cl_context context;
    private static cl_command_queue queue;

    private Findings() { }

    private static Map.Entry<String, Finding> finding(String name, String expected, Callable<Object> steps) {
        return Map.entry(name, new Finding(expected, steps));
    }

    public static void main(String[] arguments) throws Exception {
        var finding = arguments.length > 0 ? FINDINGS.get(arguments[0]) : null;
        if (finding == null) {
            FINDINGS.keySet().forEach(System.out::println);
            System.exit(2);
        }
        if (arguments.length > 1) {
            // JOCL opens the library itself, so LD_PRELOAD would not reach it.
            var open = CL.class.getDeclaredMethod("initNativeLibrary", String.class);
            open.setAccessible(true);
            open.invoke(null, arguments[1]);
        }
        CL.setExceptionsEnabled(true);
        var platforms = new cl_platform_id[1];
        CL.clGetPlatformIDs(1, platforms, null);
        var devices = new cl_device_id[1];
        CL.clGetDeviceIDs(platforms[0], 0xFFFFFFFFL, 1, devices, null);
        context = CL.clCreateContext(null, 1, devices, null, null, null);
        queue = CL.clCreateCommandQueue(context, devices[0], 0, null);

        System.out.println("expected " + finding.expected());
        try {
            System.out.println("got " + finding.steps().call());
        } catch (CLException failure) {
            System.out.println("got " + failure);
        }
    }

    private static Pointer hostMemory() {
        return Pointer.to(ByteBuffer.allocateDirect(64));
    }

    private static Pointer svm() {
        return CL.clSVMAlloc(context, CL.CL_MEM_READ_WRITE, 128, 0);
    }

    private static int svmCopy(Pointer target, Pointer source) {
        return CL.clEnqueueSVMMemcpy(queue, true, target, source, 64, 0, null, null);
    }

    private static int svmFill() {
        return CL.clEnqueueSVMMemFill(queue, svm(), hostMemory(), 4, 64, 0, null, null);
    }

    private static int terminatedWrite(boolean exceptions) throws InterruptedException {
        CL.setExceptionsEnabled(exceptions);
        var buffer = CL.clCreateBuffer(context, 0, 64, null, null);
        cl_event[] gate = {CL.clCreateUserEvent(context, null)};
        var written = new cl_event();
        CL.clEnqueueWriteBuffer(queue, buffer, false, 0, 64, hostMemory(), 1, gate, written);
        CL.clSetUserEventStatus(gate[0], -1);
        Thread.sleep(1000);
        var count = new int[1];
        CL.clGetEventInfo(written, CL.CL_EVENT_REFERENCE_COUNT, Sizeof.cl_uint, Pointer.to(count), null);
        return count[0];
    }

    private static int gatedWrite() throws InterruptedException {
        var buffer = CL.clCreateBuffer(context, 0, 64, null, null);
        cl_event[] gate = {CL.clCreateUserEvent(context, null)};
        CL.clEnqueueWriteBuffer(queue, buffer, false, 0, 64, hostMemory(), 1, gate, null);
        Thread.sleep(200);
        CL.clSetUserEventStatus(gate[0], CL.CL_COMPLETE);
        return CL.clFinish(queue);
    }

    private static cl_program program(String source) {
        return CL.clCreateProgramWithSource(context, 1, new String[] {source}, null, null);
    }

    private static int buildBroken() {
        return CL.clBuildProgram(program("broken"), 0, null, "", null, null);
    }

    private static cl_program compiled(String source) {
        var program = program(source);
        CL.clCompileProgram(program, 0, null, "", 0, null, null, null, null);
        return program;
    }

    private static cl_program link(String source) {
        var object = compiled(source);
        try {
            return CL.clLinkProgram(context, 0, null, "", 1, new cl_program[] {object}, null, null, null);
        } finally {
            CL.clReleaseProgram(object);
        }
    }

    private static int contextReferences() {
        var count = new int[1];
        CL.clGetContextInfo(context, CL.CL_CONTEXT_REFERENCE_COUNT, Sizeof.cl_uint, Pointer.to(count), null);
        return count[0];
    }

    private static String linkReferences() {
        int before = contextReferences();
        try {
            return "a link that succeeded: " + link("kernel void f() {}");
        } catch (CLException failure) {
            return before + " before, " + contextReferences() + " after " + failure;
        }
    }

    private static Object emptyBuffer() {
        return CL.clCreateBuffer(context, 0, 0, null, null);
    }

    private static Object pipe() {
        return CL.clCreatePipe(context, 0, 4, 8, null, null);
    }
}
