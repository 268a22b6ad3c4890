package clcompat.jocl;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jocl.CL;
import org.jocl.CLException;
import org.json.JSONObject;

/** The JOCL adapter: answers the suite's requests until they end. */
public final class Main {
    private static final List<String> LACKS = List.of("clone_kernel", "compile_header", "create_built_program",
        "create_program_with_il", "host_timer", "reduce", "scan", "sort", "svm_migrate", "transpose",
        "list_devices/all_platforms", "create_queue/default_device", "release/explicit", "duplicate/assign",
        "duplicate/move", "duplicate/raw", "same_object/negated", "get_info/named", "create_buffer/typed",
        "create_buffer/with_properties", "create_sub_buffer/slice", "create_sub_buffer/slice_from_end",
        "create_sub_buffer/typed", "write_buffer/range", "read_buffer/range", "copy_buffer/whole",
        "copy_buffer/shorter", "fill_buffer/range", "map_buffer/typed", "build_program/list",
        "build_program/mixed_list", "build_program/wrong_type", "build_program/uncached", "compile_program/list",
        "link_program/pair", "create_kernel/member", "launch/functor", "launch/in_groups", "launch/one_dimension",
        "wait/each", "wait/copied_list", "svm_alloc/mapped");

    private Main() { }

    public static void main(String[] arguments)
        throws IOException, InterruptedException, ReflectiveOperationException {
        CL.setExceptionsEnabled(true);
        var operations = new Operations();
        Buffers.register(operations);
        Devices.register(operations);
        Events.register(operations);
        Handles.register(operations);
        Images.register(operations);
        Kernels.register(operations);
        Programs.register(operations);
        Queries.register(operations);
        SharedMemory.register(operations);

        var session = new Session();
        session.guards.watch();
        try (var requests = Files.newBufferedReader(Path.of(System.getenv("CLCOMPAT_REQUESTS")));
             var replies = new PrintStream(System.getenv("CLCOMPAT_REPLIES"), StandardCharsets.UTF_8)) {
            replies.println(new JSONObject(Map.of("protocol", 1, "wrapper", "jocl", "version", version(),
                "operations", operations.forms(), "lacks", LACKS, "partial", true)));
            for (var line = requests.readLine(); line != null; line = requests.readLine()) {
                var reply = answer(operations, session, line);
                var warnings = session.guards.settle();
                replies.println(warnings.isEmpty() ? reply : reply.put("warnings", warnings));
            }
        }
    }

    private static String version() throws IOException {
        try (var file = CL.class.getResourceAsStream("/META-INF/maven/org.jocl/jocl/pom.properties")) {
            var properties = new Properties();
            properties.load(file);
            return properties.getProperty("version");
        }
    }

    private static JSONObject answer(Operations operations, Session session, String line) {
        try {
            return new JSONObject().put("value", JSONObject.wrap(operations.run(new Request(line, session))));
        } catch (Unsupported reason) {
            return new JSONObject().put("unsupported", reason.getMessage()).put("lack", "wrapper");
        } catch (RuntimeException | LinkageError | OutOfMemoryError thrown) {
            return raisedInJocl(thrown)
                ? new JSONObject().put("failure", failure(thrown))
                : new JSONObject().put("error", thrown.toString());
        }
    }

    /** Any other exception is the fault of the request or of this adapter. */
    private static boolean raisedInJocl(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace()).anyMatch(frame -> frame.getClassName().startsWith("org.jocl."));
    }

    private static JSONObject failure(Throwable thrown) {
        var failure = new JSONObject().put("type", thrown.getClass().getSimpleName())
            .put("message", Objects.toString(thrown.getMessage(), ""));
        return thrown instanceof CLException error ? failure.put("code", error.getStatus()) : failure;
    }
}
