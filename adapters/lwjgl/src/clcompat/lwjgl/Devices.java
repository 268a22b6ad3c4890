package clcompat.lwjgl;

import static clcompat.kit.Status.check;

import clcompat.kit.Kind;
import clcompat.kit.Operations;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL12;
import org.lwjgl.opencl.CL21;
import org.lwjgl.opencl.CL;
import org.lwjgl.system.MemoryStack;

/** Platforms, devices, contexts and queues. */
final class Devices {
    /** The two arguments that end every call that lists handles. */
    interface Listing {
        int ask(PointerBuffer target, IntBuffer count);
    }

    private Devices() { }

    static void register(Operations<Request> operations) {
        operations.value("list_platforms", r -> Arrays.stream(platforms()).mapToObj(
            each -> Queries.text((to, got) -> CL10.clGetPlatformInfo(each, CL10.CL_PLATFORM_NAME, to, got))).toList());
        operations.maker("open_platform", r -> new Handle(Kind.PLATFORM, platforms()[r.integer("index")]));
        operations.value("list_devices", r -> Arrays.stream(devices(r, type(r))).mapToObj(
            each -> Queries.text((to, got) -> CL10.clGetDeviceInfo(each, CL10.CL_DEVICE_NAME, to, got))).toList());
        operations.maker("open_device", Devices::open);
        operations.value("create_sub_devices", Devices::partition);
        operations.maker("create_context", Devices::createContext);
        operations.maker("create_context/from_type", r -> Request.made(Kind.CONTEXT,
            status -> CL10.clCreateContextFromType(properties(r), type(r), null, 0, status)));
        operations.maker("create_queue", r -> Request.made(Kind.QUEUE,
            status -> CL10.clCreateCommandQueue(r.context(), r.handle("device"), r.number("properties"), status)));
        operations.action("flush", r -> check(CL10.clFlush(r.queue())));
        operations.action("finish", r -> check(CL10.clFinish(r.queue())));
        operations.value("host_timer", Devices::hostTimer);
        operations.action("unload_compiler", r -> check(
            r.session.olderThan12 ? CL10.clUnloadCompiler() : CL12.clUnloadPlatformCompiler(r.handle("platform"))));
    }

    static long[] listed(Listing listing) {
        var count = MemoryStack.stackInts(0);
        check(listing.ask(null, count));
        var found = MemoryStack.stackCallocPointer(count.get(0));
        if (found.hasRemaining()) {
            check(listing.ask(found, null));
        }
        return IntStream.range(0, found.limit()).mapToLong(found::get).toArray();
    }

    private static long[] platforms() {
        return listed(CL10::clGetPlatformIDs);
    }

    private static long[] devices(Request r, long type) {
        return listed((to, count) -> CL10.clGetDeviceIDs(r.handle("platform"), type, to, count));
    }

    private static long type(Request r) {
        return r.deviceType(CL10.CL_DEVICE_TYPE_ALL);
    }

    /** The capabilities tell the user which calls there are. */
    private static Handle open(Request r) {
        long device = devices(r, CL10.CL_DEVICE_TYPE_ALL)[r.integer("index")];
        var platform = CL.createPlatformCapabilities(r.handle("platform"));
        r.session.olderThan12 = !CL.createDeviceCapabilities(device, platform).OpenCL12;
        return new Handle(Kind.DEVICE, device);
    }

    private static int partition(Request r) {
        var properties = MemoryStack.stackPointers(CL12.CL_DEVICE_PARTITION_EQUALLY, r.number("units"), 0);
        var parts = listed((to, count) -> CL12.clCreateSubDevices(r.handle("device"), properties, to, count));
        r.keep(new Handle(Kind.DEVICE, parts[0]));
        Arrays.stream(parts).skip(1).forEach(part -> check(CL12.clReleaseDevice(part)));
        return parts.length;
    }

    private static PointerBuffer properties(Request r) {
        return MemoryStack.stackPointers(CL10.CL_CONTEXT_PLATFORM, r.handle("platform"), 0);
    }

    private static Handle createContext(Request r) {
        var devices = r.required("devices");
        return Request.made(Kind.CONTEXT, status -> CL10.clCreateContext(properties(r), devices, null, 0, status));
    }

    private static long hostTimer(Request r) {
        var time = MemoryStack.stackLongs(0);
        check(CL21.clGetHostTimer(r.handle("device"), time));
        return time.get(0);
    }
}
