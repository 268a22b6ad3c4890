package clcompat.lwjgl;

import clcompat.kit.Adapter;
import clcompat.kit.Lacks;
import clcompat.kit.Operations;
import clcompat.kit.Session;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.json.JSONObject;
import org.lwjgl.Version;
import org.lwjgl.system.MemoryStack;

/** The LWJGL adapter. As in C, a call returns its status, and the user counts references. */
public final class Main extends Adapter<Request> {
    private static final List<String> LACKS = Lacks.allBeyondC("write_buffer/temporary");

    private Main() {
        super("org.lwjgl.");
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

    public static void main(String[] arguments) throws IOException, InterruptedException {
        start(operations -> { });
    }

    static void start(Consumer<Operations<Request>> addMore) throws IOException, InterruptedException {
        var adapter = new Main();
        addMore.accept(adapter.operations);
        adapter.serve("lwjgl", Version.getVersion().split("[+ -]")[0], LACKS);
    }

    @Override
    protected Request request(JSONObject fields, Session lasting) {
        return new Request(fields, lasting);
    }

    @Override
    @SuppressWarnings("try")
    protected Object carryOut(Request request) {
        try (var frame = MemoryStack.stackPush()) {
            return super.carryOut(request);
        }
    }
}
