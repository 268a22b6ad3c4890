package clcompat.lwjgl;

import static clcompat.kit.Status.check;

import clcompat.kit.Kind;
import clcompat.kit.Operations;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CL12;

/** Events, markers and callbacks. */
final class Events {
    private Events() { }

    static void register(Operations<Request> operations) {
        operations.maker("create_user_event",
            r -> Request.made(Kind.EVENT, status -> CL11.clCreateUserEvent(r.context(), status)));
        operations.action("set_event_status",
            r -> check(CL11.clSetUserEventStatus(r.handle("event"), r.integer("status"))));
        operations.action("wait", r -> check(CL10.clWaitForEvents(r.required("events"))));
        operations.action("wait/each", Events::waitForEach);
        operations.action("marker", r -> check(r.isOldMarker() ? CL10.clEnqueueMarker(r.queue(), r.newEvent())
            : CL12.clEnqueueMarkerWithWaitList(r.queue(), r.waitList(), r.newEvent())));
        operations.action("barrier", r -> check(r.isOldBarrier() ? CL10.clEnqueueBarrier(r.queue())
            : CL12.clEnqueueBarrierWithWaitList(r.queue(), r.waitList(), r.newEvent())));
        operations.action("on_event", r -> check(CL11.clSetEventCallback(r.handle("event"), r.integer("status"),
            Callbacks.onEvent(r.session), r.number("tag"))));
    }

    private static void waitForEach(Request r) {
        for (var events = r.required("events"); events.hasRemaining();) {
            check(CL10.clWaitForEvents(events.get()));
        }
    }
}
