package clcompat.jocl;

import clcompat.kit.Operations;
import java.util.Arrays;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jocl.cl_device_partition_property;
import org.jocl.cl_platform_id;

/** Platforms, devices, contexts and queues. */
final class Devices {
    private Devices() { }

    static void register(Operations<Request> operations) {
        operations.value("list_platforms", r -> Arrays.stream(platforms()).map(Devices::name).toList());
        operations.maker("open_platform", r -> platforms()[r.integer("index")]);
        operations.value("list_devices",
            r -> Arrays.stream(devices(platform(r), type(r))).map(device -> text(device, CL.CL_DEVICE_NAME)).toList());
        operations.maker("open_device", Devices::open);
        operations.value("create_sub_devices", Devices::partition);
        operations.maker("create_context",
            r -> CL.clCreateContext(properties(r), r.count("devices"), r.devices(), null, null, null));
        operations.maker("create_context/from_type",
            r -> CL.clCreateContextFromType(properties(r), type(r), null, null, null));
        operations.maker("create_queue", Devices::createQueue);
        operations.action("flush", r -> CL.clFlush(r.queue()));
        operations.action("finish", r -> CL.clFinish(r.queue()));
        operations.action("unload_compiler", Devices::unloadCompiler);
    }

    private static cl_platform_id platform(Request r) {
        return r.object("platform", cl_platform_id.class);
    }

    private static String name(cl_platform_id platform) {
        return Queries.text((size, to, got) -> CL.clGetPlatformInfo(platform, CL.CL_PLATFORM_NAME, size, to, got));
    }

    private static String text(cl_device_id device, int code) {
        return Queries.text((size, to, got) -> CL.clGetDeviceInfo(device, code, size, to, got));
    }

    static cl_platform_id[] platforms() {
        var count = new int[1];
        CL.clGetPlatformIDs(0, null, count);
        var platforms = new cl_platform_id[count[0]];
        CL.clGetPlatformIDs(platforms.length, platforms, null);
        return platforms;
    }

    static cl_device_id[] devices(cl_platform_id platform, long type) {
        var count = new int[1];
        CL.clGetDeviceIDs(platform, type, 0, null, count);
        var devices = new cl_device_id[count[0]];
        CL.clGetDeviceIDs(platform, type, devices.length, devices, null);
        return devices;
    }

    private static long type(Request r) {
        return r.deviceType(CL.CL_DEVICE_TYPE_ALL);
    }

    private static cl_device_id open(Request r) {
        var device = devices(platform(r), CL.CL_DEVICE_TYPE_ALL)[r.integer("index")];
        r.session.olderThan12 = text(device, CL.CL_DEVICE_VERSION).matches("OpenCL 1\\.[01]\\b.*");
        return device;
    }

    private static int partition(Request r) {
        var properties = new cl_device_partition_property();
        properties.addProperty(CL.CL_DEVICE_PARTITION_EQUALLY, r.number("units"));
        var count = new int[1];
        CL.clCreateSubDevices(r.device(), properties, 0, null, count);
        var parts = new cl_device_id[count[0]];
        CL.clCreateSubDevices(r.device(), properties, parts.length, parts, null);
        r.keep(parts[0]);
        Arrays.stream(parts).skip(1).forEach(CL::clReleaseDevice);
        return parts.length;
    }

    private static cl_context_properties properties(Request r) {
        var properties = new cl_context_properties();
        properties.addProperty(CL.CL_CONTEXT_PLATFORM, platform(r));
        return properties;
    }

    /** Only the 1.x call works on every version. */
    @SuppressWarnings("deprecation")
    private static cl_command_queue createQueue(Request r) {
        return CL.clCreateCommandQueue(r.context(), r.device(), r.number("properties"), null);
    }

    @SuppressWarnings("deprecation")
    private static void unloadCompiler(Request r) {
        if (r.session.olderThan12) {
            CL.clUnloadCompiler();
        } else {
            CL.clUnloadPlatformCompiler(platform(r));
        }
    }
}
