package clcompat.lwjgl;

import clcompat.kit.Checking;
import clcompat.kit.Kind;
import clcompat.kit.Status;
import java.io.IOException;
import org.lwjgl.opencl.CL10;

/** Runs own checks, each in a frame of LWJGL's stack. They share one context and queue. */
public final class Checks extends Checking {
    private static long context;
    private static long queue;

    private Checks() { }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Main.start(operations -> operations.value("run_check", Checking::run));
    }

    /** Ends the check as failed, unless the status is CL_SUCCESS. */
    public static void check(int status) {
        Status.check(status);
    }

    public static long platform() {
        return Devices.listed(CL10::clGetPlatformIDs)[platformIndex()];
    }

    public static long device() {
        long platform = platform();
        var all = Devices.listed((to, count) -> CL10.clGetDeviceIDs(platform, CL10.CL_DEVICE_TYPE_ALL, to, count));
        return all[deviceIndex()];
    }

    public static long context() {
        if (context == 0) {
            context = Request.made(Kind.CONTEXT, to -> CL10.clCreateContext(null, device(), null, 0, to)).address();
        }
        return context;
    }

    public static long queue() {
        if (queue == 0) {
            queue = Request.made(Kind.QUEUE, to -> CL10.clCreateCommandQueue(context(), device(), 0, to)).address();
        }
        return queue;
    }
}
