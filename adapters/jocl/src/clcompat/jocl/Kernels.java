package clcompat.jocl;

import clcompat.kit.Operations;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;
import org.jocl.cl_sampler;

/** Kernels, their arguments and their launch. */
final class Kernels {
    private Kernels() { }

    static void register(Operations<Request> operations) {
        operations.maker("create_kernel", r -> CL.clCreateKernel(Programs.program(r), r.text("name"), null));
        operations.value("create_kernels", Kernels::createAll);
        operations.action("set_arg", r -> set(kernel(r), r.integer("index"), r.part("arg")));
        operations.value("launch", Kernels::launch);
        operations.action("launch/task", Kernels::launchTask);
    }

    private static cl_kernel kernel(Request r) {
        return r.object("kernel", cl_kernel.class);
    }

    private static String name(cl_kernel kernel) {
        return Queries.text((size, to, got) -> CL.clGetKernelInfo(kernel, CL.CL_KERNEL_FUNCTION_NAME, size, to, got));
    }

    private static List<String> createAll(Request r) {
        var count = new int[1];
        CL.clCreateKernelsInProgram(Programs.program(r), 0, null, count);
        var kernels = new cl_kernel[count[0]];
        CL.clCreateKernelsInProgram(Programs.program(r), kernels.length, kernels, null);
        try {
            return Arrays.stream(kernels).map(Kernels::name).toList();
        } finally {
            Arrays.stream(kernels).forEach(CL::clReleaseKernel);
        }
    }

    private static void set(cl_kernel kernel, int index, Request arg) {
        if (arg.has("value")) {
            CL.clSetKernelArg(kernel, index, arg.bytes("value").length, Pointer.to(arg.bytes("value")));
        } else if (arg.has("local")) {
            CL.clSetKernelArg(kernel, index, arg.number("local"), null);
        } else if (arg.has("svm")) {
            CL.clSetKernelArgSVMPointer(kernel, index, SharedMemory.pointer(arg, "svm", "offset"));
        } else if (arg.has("sampler")) {
            CL.clSetKernelArg(kernel, index, Sizeof.cl_sampler, Pointer.to(arg.object("sampler", cl_sampler.class)));
        } else {
            var key = arg.has("image") ? "image" : "buffer";
            CL.clSetKernelArg(kernel, index, Sizeof.cl_mem, arg.has(key) ? Pointer.to(arg.memory(key)) : null);
        }
    }

    private static long[][] launch(Request r) {
        r.forEachArgument((arg, index) -> set(kernel(r), index, arg));
        long[][] sizes = {r.numbers("global"), r.numbers("local")};
        CL.clEnqueueNDRangeKernel(r.queue(), kernel(r), sizes[0].length, r.numbers("offset"), sizes[0], sizes[1],
            r.waitCount(), r.waitList(), r.newEvent());
        return sizes;
    }

    @SuppressWarnings("deprecation")
    private static void launchTask(Request r) {
        r.forEachArgument((arg, index) -> set(kernel(r), index, arg));
        CL.clEnqueueTask(r.queue(), kernel(r), r.waitCount(), r.waitList(), r.newEvent());
    }
}
