package clcompat.kit;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.json.JSONObject;

/** What a request's arguments mean to OpenCL, whichever the wrapper. An adapter's R adds the wrapper's own types. */
public abstract class ClRequest<R extends ClRequest<R>> extends Arguments<R> {
    private static final long CL_DEVICE_TYPE_ALL = 0xFFFFFFFFL;
    private static final long CL_MEM_USE_HOST_PTR = 1 << 3;

    private ByteBuffer data;
    private Supplier<Object> event;

    protected ClRequest(JSONObject fields, Session session) {
        super(fields, session);
    }

    /** A user writes the wrapper's own constant for all types, which may differ from OpenCL's. */
    public long deviceType(long wrappersAll) {
        return number("type") == CL_DEVICE_TYPE_ALL ? wrappersAll : number("type");
    }

    /** Outside the heap, and held until the reply, since a wrapper may pass on only its address. */
    public ByteBuffer data() {
        if (data == null) {
            data = direct("data");
        }
        return data;
    }

    /** The host memory of a new buffer or image, or null. */
    public ByteBuffer hostMemory() {
        if (has("data") && (number("flags") & CL_MEM_USE_HOST_PTR) != 0) {
            session.lent.add(data());
        }
        return has("data") ? data() : null;
    }

    /** The reply to a read. That to a non-blocking one is asked for later. */
    public String readInto(ByteBuffer target) {
        if (flag("blocking")) {
            return hex(target);
        }
        session.reads.put(number("host"), target);
        return null;
    }

    /** The reply to a map. */
    public String mapped(Object owner, ByteBuffer contents) {
        keep(new Mapping(owner, contents));
        return hex(contents);
    }

    /** Of a rectangle's side: buffer, host, source or target. */
    public long rowPitch(String side) {
        return numbers(side + "_pitches")[0];
    }

    public long slicePitch(String side) {
        return numbers(side + "_pitches")[1];
    }

    /** The options of a build, with spaces between them. */
    public String options() {
        return String.join(" ", list("options", String.class).toList());
    }

    public String[] sourceLines() {
        return text("source").split("(?<=\n)");
    }

    public byte[][] binaries() {
        return list("binaries", String.class).map(HexFormat.of()::parseHex).toArray(byte[][]::new);
    }

    public void forEachArgument(ObjIntConsumer<R> set) {
        var args = parts("args");
        for (int index = 0; index < args.size(); index++) {
            set.accept(args.get(index), index);
        }
    }

    /** Whether a marker takes the call of OpenCL 1.1, for wrappers that leave the choice to their user. */
    public boolean isOldMarker() {
        return isOld(has("event"), "a marker has an event");
    }

    public boolean isOldBarrier() {
        return isOld(!has("event"), "a barrier has no event");
    }

    private boolean isOld(boolean eventFits, String limit) {
        if (session.olderThan12 && !(eventFits && count("wait") == 0)) {
            throw new Unsupported("before OpenCL 1.2 " + limit + " and no wait list");
        }
        return session.olderThan12;
    }

    /** The place for a command's event, or null if none is asked for. If the command succeeds, `made` is kept. */
    protected <T> T eventPlace(T place, Supplier<Object> made) {
        event = has("event") ? made : null;
        return has("event") ? place : null;
    }

    void keepEvent() {
        if (event != null) {
            session.objects.put(number("event"), event.get());
        }
    }
}
