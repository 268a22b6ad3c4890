package clcompat.jocl;

import clcompat.kit.ClRequest;
import clcompat.kit.Session;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.json.JSONObject;

/** A request's arguments in JOCL's types. */
final class Request extends ClRequest<Request> {
    Request(JSONObject fields, Session session) {
        super(fields, session);
    }

    @Override
    protected Request with(JSONObject part) {
        return new Request(part, session);
    }

    Pointer hostPointer() {
        return has("data") ? Pointer.to(hostMemory()) : null;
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

    cl_event newEvent() {
        var event = new cl_event();
        return eventPlace(event, () -> event);
    }
}
