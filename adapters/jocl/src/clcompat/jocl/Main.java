package clcompat.jocl;

import clcompat.kit.Adapter;
import clcompat.kit.Lacks;
import clcompat.kit.Operations;
import clcompat.kit.Session;
import java.io.IOException;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import org.jocl.CL;
import org.jocl.CLException;
import org.json.JSONObject;

/** The JOCL adapter. */
public final class Main extends Adapter<Request> {
    private static final List<String> LACKS = Lacks.allBeyondC("clone_kernel", "create_program_with_il", "host_timer",
        "svm_migrate", "create_buffer/with_properties", "wait/each");

    private final Guards guards = new Guards();

    private Main() {
        super("org.jocl.");
        Buffers.register(operations);
        Devices.register(operations);
        Events.register(operations);
        Handles.register(operations);
        Images.register(operations);
        Kernels.register(operations);
        Programs.register(operations);
        Queries.register(operations);
        SharedMemory.register(operations);
    }

    public static void main(String[] arguments)
        throws IOException, InterruptedException, ReflectiveOperationException {
        start(operations -> { });
    }

    static void start(Consumer<Operations<Request>> addMore)
        throws IOException, InterruptedException, ReflectiveOperationException {
        CL.setExceptionsEnabled(true);
        var adapter = new Main();
        addMore.accept(adapter.operations);
        adapter.guards.watch();
        adapter.serve("jocl", version(), LACKS);
    }

    private static String version() throws IOException {
        try (var file = CL.class.getResourceAsStream("/META-INF/maven/org.jocl/jocl/pom.properties")) {
            var properties = new Properties();
            properties.load(file);
            return properties.getProperty("version");
        }
    }

    @Override
    protected Request request(JSONObject fields, Session lasting) {
        return new Request(fields, lasting);
    }

    @Override
    protected Object carryOut(Request request) {
        var value = super.carryOut(request);
        guards.follow(request);
        return value;
    }

    @Override
    protected List<String> settle() throws InterruptedException {
        return guards.settle();
    }

    @Override
    protected JSONObject failure(Throwable thrown) {
        var failure = super.failure(thrown);
        return thrown instanceof CLException error ? failure.put("code", error.getStatus()) : failure;
    }
}
