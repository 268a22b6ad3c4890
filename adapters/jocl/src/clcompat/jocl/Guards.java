package clcompat.jocl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jocl.CL;

/**
 * JOCL guards the memory of each unmap and non-blocking transfer with a thread that waits for the command's event and
 * releases it. A reply waits for those threads, so that their calls belong to the request that caused them.
 */
final class Guards {
    private final List<Future<?>> started = new ArrayList<>();
    private final Set<Long> unsetUserEvents = new HashSet<>();
    /** The unset user events that a command waits for. A guard may last until a later request sets them. */
    private final Set<Long> gates = new HashSet<>();

    /** JOCL has no public way to learn of its threads. Each task still runs at once, and on JOCL's own executor. */
    void watch() throws ReflectiveOperationException {
        var field = CL.class.getDeclaredField("referenceReleaseExecutor");
        field.setAccessible(true);
        var own = (Executor) field.get(null);
        field.set(null, (Executor) task -> {
            var watched = new FutureTask<Void>(task, null);
            started.add(watched);
            own.execute(watched);
        });
    }

    /** Takes note of a request that succeeded. */
    void follow(Request r) {
        if (r.text("op").equals("create_user_event")) {
            unsetUserEvents.add(r.number("id"));
        } else if (r.text("op").equals("set_event_status")) {
            unsetUserEvents.remove(r.number("event"));
            gates.remove(r.number("event"));
        } else if (r.has("wait")) {
            Arrays.stream(r.numbers("wait")).filter(unsetUserEvents::contains).forEach(gates::add);
        }
    }

    /** Returns the exceptions that ended a guard, which a user sees on standard error. */
    List<String> settle() throws InterruptedException {
        var uncaught = new ArrayList<String>();
        while (gates.isEmpty() && !started.isEmpty()) {
            try {
                started.remove(0).get();
            } catch (ExecutionException ended) {
                uncaught.add(ended.getCause().toString());
            }
        }
        return uncaught;
    }
}
