package clcompat.kit;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What lasts from one request to the next. */
public final class Session {
    /** Memory that the driver may use later, kept from the garbage collector for good. */
    public final List<ByteBuffer> lent = new ArrayList<>();
    /** For wrappers that leave the choice between the calls of OpenCL 1.1 and their 1.2 successors to their user. */
    public boolean olderThan12;

    final Map<Long, Object> objects = new HashMap<>();
    final Map<Long, ByteBuffer> reads = new HashMap<>();
    final Queue<Map<String, Object>> callbacks = new ConcurrentLinkedQueue<>();

    public void calledBack(Object tag) {
        callbacks.add(Map.of("tag", tag));
    }

    public void calledBack(Object tag, int status) {
        callbacks.add(Map.of("tag", tag, "status", status));
    }
}
