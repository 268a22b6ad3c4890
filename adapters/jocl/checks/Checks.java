package clcompat.jocl;

import clcompat.kit.Checking;
import java.io.IOException;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** Runs own checks, with JOCL's exceptions on. They share one context and queue. */
public final class Checks extends Checking {
    private static cl_context context;
    private static cl_command_queue queue;

    private Checks() { }

    public static void main(String[] arguments)
        throws IOException, InterruptedException, ReflectiveOperationException {
        Main.start(operations -> operations.value("run_check", Checking::run));
    }

    public static cl_platform_id platform() {
        return Devices.platforms()[platformIndex()];
    }

    public static cl_device_id device() {
        return Devices.devices(platform(), CL.CL_DEVICE_TYPE_ALL)[deviceIndex()];
    }

    public static cl_context context() {
        if (context == null) {
            context = CL.clCreateContext(null, 1, new cl_device_id[] {device()}, null, null, null);
        }
        return context;
    }

    /** Only the 1.x call works on every version. */
    @SuppressWarnings("deprecation")
    public static cl_command_queue queue() {
        if (queue == null) {
            queue = CL.clCreateCommandQueue(context(), device(), 0, null);
        }
        return queue;
    }
}
