package clcompat.kit;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.json.JSONObject;

/** A request's arguments, and the objects that they name. */
public abstract class Arguments<R extends Arguments<R>> {
    private static final int ALIGNMENT = 4096;

    public final Session session;
    public final JSONObject fields;

    protected Arguments(JSONObject fields, Session session) {
        this.fields = fields;
        this.session = session;
    }

    /** An argument that has fields of its own. */
    protected abstract R with(JSONObject part);

    public static String hex(ByteBuffer memory) {
        var bytes = new byte[memory.capacity()];
        memory.get(0, bytes);
        return HexFormat.of().formatHex(bytes);
    }

    public boolean has(String key) {
        return !fields.isNull(key);
    }

    public String text(String key) {
        return fields.getString(key);
    }

    public long number(String key) {
        return fields.getLong(key);
    }

    public int integer(String key) {
        return fields.getInt(key);
    }

    public boolean flag(String key) {
        return fields.getBoolean(key);
    }

    /** Null where the argument is absent. */
    public long[] numbers(String key) {
        return has(key) ? list(key, Number.class).mapToLong(Number::longValue).toArray() : null;
    }

    public int[] integers(String key) {
        return list(key, Number.class).mapToInt(Number::intValue).toArray();
    }

    public <T> Stream<T> list(String key, Class<T> type) {
        return StreamSupport.stream(fields.getJSONArray(key).spliterator(), false).map(type::cast);
    }

    public byte[] bytes(String key) {
        return HexFormat.of().parseHex(text(key));
    }

    /** The bytes in aligned memory outside the heap, as a driver needs them if it may use them later. */
    public ByteBuffer direct(String key) {
        var bytes = bytes(key);
        var room = ByteBuffer.allocateDirect(bytes.length + 2 * ALIGNMENT).alignedSlice(ALIGNMENT);
        return room.slice(0, bytes.length).put(0, bytes).order(ByteOrder.nativeOrder());
    }

    public R part(String key) {
        return with(fields.getJSONObject(key));
    }

    public List<R> parts(String key) {
        return list(key, JSONObject.class).map(this::with).toList();
    }

    private Object lookUp(long id) {
        return Objects.requireNonNull(session.objects.get(id), "no such object");
    }

    public <T> T object(String key, Class<T> type) {
        return type.cast(lookUp(number(key)));
    }

    /** Null where the list is absent or empty, as OpenCL wants it. */
    public <T> T[] objects(String key, IntFunction<T[]> array) {
        return count(key) == 0 ? null : Arrays.stream(numbers(key)).mapToObj(this::lookUp).toArray(array);
    }

    public int count(String key) {
        return has(key) ? fields.getJSONArray(key).length() : 0;
    }

    public void keep(Object made) {
        session.objects.put(number("id"), made);
    }

    public Object take(String key) {
        var object = lookUp(number(key));
        session.objects.remove(number(key));
        return object;
    }
}
