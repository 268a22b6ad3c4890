package clcompat.lwjgl;

import static clcompat.kit.Status.check;

import clcompat.kit.ClRequest;
import clcompat.kit.Kind;
import clcompat.kit.Session;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.function.ToLongFunction;
import org.json.JSONObject;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/** A request's arguments in LWJGL's types. What is small lies on LWJGL's stack until the reply. */
final class Request extends ClRequest<Request> {
    Request(JSONObject fields, Session session) {
        super(fields, session);
    }

    @Override
    protected Request with(JSONObject part) {
        return new Request(part, session);
    }

    /** Makes a call that takes a place for its status, and returns a handle. */
    static Handle made(Kind kind, ToLongFunction<IntBuffer> call) {
        var status = MemoryStack.stackInts(0);
        long address = call.applyAsLong(status);
        check(status.get(0));
        return new Handle(kind, address);
    }

    long handle(String key) {
        return object(key, Handle.class).address();
    }

    long context() {
        return handle("context");
    }

    long queue() {
        return handle("queue");
    }

    /** Null where the list is absent or empty, as OpenCL wants it. */
    PointerBuffer handles(String key) {
        var all = objects(key, Handle[]::new);
        return all == null ? null
            : MemoryStack.stackPointers(Arrays.stream(all).mapToLong(Handle::address).toArray());
    }

    /** For a parameter that may not be null. */
    PointerBuffer required(String key) {
        return count(key) == 0 ? MemoryStack.stackCallocPointer(0) : handles(key);
    }

    /** Null where the argument is absent. */
    PointerBuffer sizes(String key) {
        return has(key) ? MemoryStack.stackPointers(numbers(key)) : null;
    }

    ByteBuffer small(String key) {
        return MemoryStack.stackBytes(bytes(key));
    }

    PointerBuffer waitList() {
        return handles("wait");
    }

    PointerBuffer newEvent() {
        var place = MemoryStack.stackCallocPointer(1);
        return eventPlace(place, () -> new Handle(Kind.EVENT, place.get(0)));
    }
}
