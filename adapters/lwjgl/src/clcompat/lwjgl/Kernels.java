package clcompat.lwjgl;

import static clcompat.kit.Status.check;

import clcompat.kit.Kind;
import clcompat.kit.Operations;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL20;
import org.lwjgl.opencl.CL21;

/** Kernels, their arguments and their launch. */
final class Kernels {
    private Kernels() { }

    static void register(Operations<Request> operations) {
        operations.maker("create_kernel",
            r -> Request.made(Kind.KERNEL, status -> CL10.clCreateKernel(r.handle("program"), r.text("name"), status)));
        operations.value("create_kernels", Kernels::createAll);
        operations.maker("clone_kernel",
            r -> Request.made(Kind.KERNEL, status -> CL21.clCloneKernel(r.handle("kernel"), status)));
        operations.action("set_arg", r -> check(set(r.handle("kernel"), r.integer("index"), r.part("arg"))));
        operations.action("launch", r -> check(CL10.clEnqueueNDRangeKernel(r.queue(), withArguments(r),
            r.count("global"), r.sizes("offset"), r.sizes("global"), r.sizes("local"), r.waitList(), r.newEvent())));
        operations.action("launch/task",
            r -> check(CL10.clEnqueueTask(r.queue(), withArguments(r), r.waitList(), r.newEvent())));
    }

    private static String name(long kernel) {
        return Queries.text((to, got) -> CL10.clGetKernelInfo(kernel, CL10.CL_KERNEL_FUNCTION_NAME, to, got));
    }

    private static List<String> createAll(Request r) {
        var kernels = Devices.listed((to, count) -> CL10.clCreateKernelsInProgram(r.handle("program"), to, count));
        try {
            return Arrays.stream(kernels).mapToObj(Kernels::name).toList();
        } finally {
            Arrays.stream(kernels).forEach(kernel -> check(CL10.clReleaseKernel(kernel)));
        }
    }

    private static int set(long kernel, int index, Request arg) {
        if (arg.has("value")) {
            return setValue(kernel, index, arg.text("type"), arg.small("value"));
        } else if (arg.has("local")) {
            return CL10.clSetKernelArg(kernel, index, arg.number("local"));
        } else if (arg.has("svm")) {
            return CL20.clSetKernelArgSVMPointer(kernel, index, SharedMemory.span(arg, "svm", "offset", 0));
        }
        var key = arg.has("sampler") ? "sampler" : arg.has("image") ? "image" : "buffer";
        return arg.has(key) ? CL10.clSetKernelArg1p(kernel, index, arg.handle(key))
            : CL10.clSetKernelArg(kernel, index, Long.BYTES);
    }

    private static int setValue(long kernel, int index, String type, ByteBuffer value) {
        return switch (type) {
            case "char", "uchar" -> CL10.clSetKernelArg1b(kernel, index, value.get());
            case "short", "ushort" -> CL10.clSetKernelArg1s(kernel, index, value.getShort());
            case "int", "uint" -> CL10.clSetKernelArg1i(kernel, index, value.getInt());
            case "long", "ulong" -> CL10.clSetKernelArg1l(kernel, index, value.getLong());
            case "float" -> CL10.clSetKernelArg1f(kernel, index, value.getFloat());
            case "double" -> CL10.clSetKernelArg1d(kernel, index, value.getDouble());
            case "int2" -> CL10.clSetKernelArg2i(kernel, index, value.getInt(), value.getInt());
            case "float3", "float4" -> CL10.clSetKernelArg4f(kernel, index,
                value.getFloat(), value.getFloat(), value.getFloat(), value.getFloat());
            default -> CL10.clSetKernelArg(kernel, index, value);
        };
    }

    private static long withArguments(Request r) {
        r.forEachArgument((arg, index) -> check(set(r.handle("kernel"), index, arg)));
        return r.handle("kernel");
    }
}
