package clcompat.kit;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.json.JSONObject;

/** Answers the suite's requests until they end. */
public abstract class Adapter<R extends ClRequest<R>> {
    protected final Operations<R> operations = new Operations<>();
    private final Session session = new Session();
    private final String wrapperPackage;

    /** An exception that passed through this package is the wrapper's. Any other is the request's or the adapter's. */
    protected Adapter(String wrapperPackage) {
        this.wrapperPackage = wrapperPackage;
    }

    protected abstract R request(JSONObject fields, Session lasting);

    /** An adapter adds here what its wrapper needs round each operation. */
    protected Object carryOut(R request) {
        var value = operations.run(request);
        request.keepEvent();
        return value;
    }

    /** Runs before each reply, and returns the warnings that belong to it. */
    protected List<String> settle() throws InterruptedException {
        return List.of();
    }

    protected JSONObject failure(Throwable thrown) {
        return new JSONObject().put("type", thrown.getClass().getSimpleName())
            .put("message", Objects.toString(thrown.getMessage(), ""));
    }

    protected final void serve(String name, String version, List<String> lacks)
        throws IOException, InterruptedException {
        try (var requests = Files.newBufferedReader(Path.of(System.getenv("CLCOMPAT_REQUESTS")));
             var replies = new PrintStream(System.getenv("CLCOMPAT_REPLIES"), StandardCharsets.UTF_8)) {
            replies.println(new JSONObject(Map.of("protocol", 1, "wrapper", name, "version", version,
                "operations", operations.forms(), "lacks", lacks, "partial", true)));
            for (var line = requests.readLine(); line != null; line = requests.readLine()) {
                var reply = answer(line);
                var warnings = settle();
                replies.println(warnings.isEmpty() ? reply : reply.put("warnings", warnings));
            }
        }
    }

    private JSONObject answer(String line) {
        try {
            var value = carryOut(request(new JSONObject(line), session));
            return new JSONObject().put("value", JSONObject.wrap(value));
        } catch (Unsupported reason) {
            return new JSONObject().put("unsupported", reason.getMessage()).put("lack", "wrapper");
        } catch (Status status) {
            return new JSONObject().put("failure", Map.of("type", "status", "message", "", "code", status.code));
        } catch (RuntimeException | LinkageError | OutOfMemoryError thrown) {
            return Arrays.stream(thrown.getStackTrace()).anyMatch(at -> at.getClassName().startsWith(wrapperPackage))
                ? new JSONObject().put("failure", failure(thrown))
                : new JSONObject().put("error", thrown.toString());
        }
    }
}
