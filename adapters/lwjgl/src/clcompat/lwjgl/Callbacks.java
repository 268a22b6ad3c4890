package clcompat.lwjgl;

import clcompat.kit.Session;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.opencl.CLMemObjectDestructorCallback;

/**
 * One callback of each kind, which the user data tells apart. A lambda would cost a native stub at each use. They are
 * never freed, since a driver's thread may be inside one at any time until the process ends.
 */
final class Callbacks {
    private static CLEventCallback onEvent;
    private static CLMemObjectDestructorCallback onDestruction;

    private Callbacks() { }

    static CLEventCallback onEvent(Session session) {
        if (onEvent == null) {
            onEvent = CLEventCallback.create((event, status, tag) -> session.calledBack(tag, status));
        }
        return onEvent;
    }

    static CLMemObjectDestructorCallback onDestruction(Session session) {
        if (onDestruction == null) {
            onDestruction = CLMemObjectDestructorCallback.create((buffer, tag) -> session.calledBack(tag));
        }
        return onDestruction;
    }
}
