package clcompat.jocl;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.json.JSONObject;

/** A request's arguments, and the objects that they name. */
final class Request {
    private static final int ALIGNMENT = 4096;

    final Session session;
    final JSONObject fields;
    private cl_event event;

    Request(String line, Session session) {
        this(new JSONObject(line), session);
    }

    private Request(JSONObject fields, Session session) {
        this.fields = fields;
        this.session = session;
    }

    static String hex(ByteBuffer memory) {
        var bytes = new byte[memory.capacity()];
        memory.get(0, bytes);
        return HexFormat.of().formatHex(bytes);
    }

    boolean has(String key) {
        return !fields.isNull(key);
    }

    String text(String key) {
        return fields.getString(key);
    }

    long number(String key) {
        return fields.getLong(key);
    }

    int integer(String key) {
        return fields.getInt(key);
    }

    boolean flag(String key) {
        return fields.getBoolean(key);
    }

    /** Null where the argument is absent. */
    long[] numbers(String key) {
        return has(key) ? list(key, Number.class).mapToLong(Number::longValue).toArray() : null;
    }

    <T> Stream<T> list(String key, Class<T> type) {
        return StreamSupport.stream(fields.getJSONArray(key).spliterator(), false).map(type::cast);
    }

    byte[] bytes(String key) {
        return HexFormat.of().parseHex(text(key));
    }

    /** The bytes in aligned memory outside the heap, which JOCL asks for wherever a driver may use it later. */
    ByteBuffer direct(String key) {
        var bytes = bytes(key);
        var room = ByteBuffer.allocateDirect(bytes.length + 2 * ALIGNMENT).alignedSlice(ALIGNMENT);
        return room.slice(0, bytes.length).put(0, bytes);
    }

    /** The host pointer of a new buffer or image. */
    Pointer hostPointer() {
        if (!has("data")) {
            return null;
        }
        var memory = direct("data");
        if ((number("flags") & CL.CL_MEM_USE_HOST_PTR) != 0) {
            session.lent.add(memory);
        }
        return Pointer.to(memory);
    }

    Request part(String key) {
        return new Request(fields.getJSONObject(key), session);
    }

    List<Request> parts(String key) {
        return list(key, JSONObject.class).map(part -> new Request(part, session)).toList();
    }

    private Object lookUp(long id) {
        return Objects.requireNonNull(session.objects.get(id), "no such object");
    }

    <T> T object(String key, Class<T> type) {
        return type.cast(lookUp(number(key)));
    }

    /** Null where the list is absent or empty, as OpenCL wants it. */
    <T> T[] objects(String key, IntFunction<T[]> array) {
        return count(key) == 0 ? null : Arrays.stream(numbers(key)).mapToObj(this::lookUp).toArray(array);
    }

    int count(String key) {
        return has(key) ? fields.getJSONArray(key).length() : 0;
    }

    void keep(Object made) {
        session.objects.put(number("id"), made);
    }

    Object take(String key) {
        var object = lookUp(number(key));
        session.objects.remove(number(key));
        return object;
    }

    cl_context context() {
        return object("context", cl_context.class);
    }

    cl_command_queue queue() {
        return object("queue", cl_command_queue.class);
    }

    cl_device_id device() {
        return object("device", cl_device_id.class);
    }

    cl_device_id[] devices() {
        return objects("devices", cl_device_id[]::new);
    }

    cl_mem memory(String key) {
        return object(key, cl_mem.class);
    }

    int waitCount() {
        return count("wait");
    }

    cl_event[] waitList() {
        return objects("wait", cl_event[]::new);
    }

    /** The place for a command's event, or null if none is asked for. */
    cl_event newEvent() {
        event = has("event") ? new cl_event() : null;
        return event;
    }

    void keepEvent() {
        if (event != null) {
            session.objects.put(number("event"), event);
        }
    }
}
