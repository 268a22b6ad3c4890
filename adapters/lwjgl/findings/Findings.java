import java.nio.IntBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL12;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;

/**
 * Confirms the findings of ../findings.toml without clcompat, on a stand-in for an old platform. It exits 10 if the
 * finding shows, and 0 if LWJGL behaves rightly. Without NAME it lists the checks.
 *
 * <pre>
 * cc -shared -fPIC old_platform.c -o old_platform.so
 * java -cp 'JARS/*' -DstandIn=$PWD/old_platform.so Findings.java NAME
 * </pre>
 */
public final class Findings {
    private record Check(String right, String wrong, Supplier<String> steps) { }

    private static final String NO_NEWER_CALL = "no newer call";
    private static final String NEWER_CALL = "a call of OpenCL 1.2";
    private static final String TELLS = "a class of its own, or the name of the call";
    private static final String OPTIONS = "-I /caf\u00E9";
    private static final String IN_UTF8 = "the options in UTF-8";
    private static final String OTHER_BYTES = "other bytes";

    private static final Map<String, Check> CHECKS = new TreeMap<>(Map.ofEntries(
        check("capabilities_call", NO_NEWER_CALL, NEWER_CALL, Findings::capabilities),
        check("capabilities_error", TELLS, "java.lang.RuntimeException: OpenCL error [-6]", Findings::failedQuery),
        check("options_as_ascii", IN_UTF8, OTHER_BYTES, Findings::buildWithText),
        check("too_new", NO_NEWER_CALL, NEWER_CALL, Findings::retainDevice),
        wayRound("capabilities_call", "OpenCL 1.1 stand-in, " + NO_NEWER_CALL, Findings::versionAsText),
        wayRound("capabilities_error", "-6", Findings::failedListing),
        wayRound("options_as_ascii", IN_UTF8, Findings::buildWithBytes),
        wayRound("too_new", NO_NEWER_CALL, Findings::retainIfCounted)));

    private Findings() { }

    private static native int newerCalls();

    /** From now on clGetDeviceIDs fails with CL_OUT_OF_HOST_MEMORY. */
    private static native void failListing();

    /** Whether the last clBuildProgram got OPTIONS in UTF-8. */
    private static native int optionsAreUtf8();

    private static Map.Entry<String, Check> check(String name, String right, String wrong, Supplier<String> steps) {
        return Map.entry(name, new Check(right, wrong, steps));
    }

    private static Map.Entry<String, Check> wayRound(String name, String right, Supplier<String> steps) {
        return check(name + "_way_round", right, "no verdict of a way round", steps);
    }

    public static void main(String[] arguments) {
        var check = arguments.length > 0 ? CHECKS.get(arguments[0]) : null;
        if (check == null) {
            CHECKS.keySet().forEach(System.out::println);
            System.exit(2);
        }
        System.load(System.getProperty("standIn"));
        Configuration.OPENCL_LIBRARY_NAME.set(System.getProperty("standIn"));
        var got = check.steps().get();
        System.out.println("expected " + check.right() + "\ngot " + got);
        System.exit(got.equals(check.right()) ? 0 : got.equals(check.wrong()) ? 10 : 1);
    }

    private static long platform() {
        var found = MemoryStack.stackPointers(0);
        CL10.clGetPlatformIDs(found, (IntBuffer) null);
        return found.get(0);
    }

    private static String calls() {
        return newerCalls() == 0 ? NO_NEWER_CALL : NEWER_CALL;
    }

    private static String capabilities() {
        CL.createPlatformCapabilities(platform());
        return calls();
    }

    private static String versionAsText() {
        var text = MemoryStack.stackCalloc(64);
        CL10.clGetPlatformInfo(platform(), CL10.CL_PLATFORM_VERSION, text, null);
        return MemoryUtil.memASCII(MemoryUtil.memAddress(text)) + ", " + calls();
    }

    private static String failedQuery() {
        failListing();
        try {
            CL.createPlatformCapabilities(platform());
            return "success";
        } catch (RuntimeException thrown) {
            boolean tells = thrown.getClass() != RuntimeException.class || thrown.toString().contains("clGetDeviceIDs");
            return tells ? TELLS : thrown.toString();
        }
    }

    private static String failedListing() {
        failListing();
        return String.valueOf(CL10.clGetDeviceIDs(platform(), CL10.CL_DEVICE_TYPE_ALL, null, MemoryStack.stackInts(0)));
    }

    private static String buildWithText() {
        CL10.clBuildProgram(1, null, OPTIONS, null, 0);
        return optionsAreUtf8() == 0 ? OTHER_BYTES : IN_UTF8;
    }

    private static String buildWithBytes() {
        CL10.clBuildProgram(1, null, MemoryStack.stackUTF8(OPTIONS), null, 0);
        return optionsAreUtf8() == 0 ? OTHER_BYTES : IN_UTF8;
    }

    private static long device() {
        var found = MemoryStack.stackPointers(0);
        CL10.clGetDeviceIDs(platform(), CL10.CL_DEVICE_TYPE_ALL, found, (IntBuffer) null);
        return found.get(0);
    }

    private static String retainIfCounted() {
        var text = MemoryStack.stackCalloc(64);
        CL10.clGetDeviceInfo(device(), CL10.CL_DEVICE_VERSION, text, null);
        var version = MemoryUtil.memASCII(MemoryUtil.memAddress(text));
        return version.matches("OpenCL 1\\.[01] .*") ? calls() : retainDevice();
    }

    private static String retainDevice() {
        try {
            CL12.clRetainDevice(device());
        } catch (RuntimeException refusal) {
            System.out.println(refusal);
        }
        return calls();
    }
}
