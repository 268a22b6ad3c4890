package clcompat.jocl;

import clcompat.kit.Operations;
import org.jocl.CL;
import org.jocl.cl_event;

/** Events, markers and callbacks. */
final class Events {
    private Events() { }

    static void register(Operations<Request> operations) {
        operations.maker("create_user_event", r -> CL.clCreateUserEvent(r.context(), null));
        operations.action("set_event_status", r -> CL.clSetUserEventStatus(event(r), r.integer("status")));
        operations.action("wait", r -> CL.clWaitForEvents(r.count("events"), r.objects("events", cl_event[]::new)));
        operations.action("marker", Events::marker);
        operations.action("barrier", Events::barrier);
        operations.action("on_event", r -> CL.clSetEventCallback(event(r), r.integer("status"),
            (event, status, tag) -> r.session.calledBack(tag, status), r.fields.get("tag")));
    }

    private static cl_event event(Request r) {
        return r.object("event", cl_event.class);
    }

    @SuppressWarnings("deprecation")
    private static void marker(Request r) {
        if (r.isOldMarker()) {
            CL.clEnqueueMarker(r.queue(), r.newEvent());
        } else {
            CL.clEnqueueMarkerWithWaitList(r.queue(), r.waitCount(), r.waitList(), r.newEvent());
        }
    }

    @SuppressWarnings("deprecation")
    private static void barrier(Request r) {
        if (r.isOldBarrier()) {
            CL.clEnqueueBarrier(r.queue());
        } else {
            CL.clEnqueueBarrierWithWaitList(r.queue(), r.waitCount(), r.waitList(), r.newEvent());
        }
    }
}
