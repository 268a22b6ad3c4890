package clcompat.kit;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** What an own check is written with: its device's place, and comparisons that note a difference and go on. */
public abstract class Checking {
    private static final List<Map<String, Object>> OBSERVATIONS = new ArrayList<>();
    private static int compared;
    private static Arguments<?> request;

    protected Checking() { }

    protected static int platformIndex() {
        return request.integer("platform");
    }

    protected static int deviceIndex() {
        return request.integer("device");
    }

    /** The operation run_check. The list Pages.toml's HasItsSize is the static method Pages.hasItsSize. */
    protected static Object run(Arguments<?> asked) {
        request = asked;
        compared = 0;
        OBSERVATIONS.clear();
        try {
            var method = find(asked.text("file"), asked.text("check"));
            method.setAccessible(true);
            method.invoke(null, Arrays.stream(asked.text("point").split("/")).filter(w -> !w.isEmpty()).toArray());
        } catch (InvocationTargetException ended) {
            if (ended.getCause() instanceof RuntimeException thrown) {
                throw thrown;
            }
            // Its stack tells whether it is the wrapper's.
            var unchecked = new IllegalStateException(ended.getCause());
            unchecked.setStackTrace(ended.getCause().getStackTrace());
            throw unchecked;
        } catch (ReflectiveOperationException missing) {
            throw new IllegalArgumentException(missing);
        }
        return Map.of("compared", compared, "observations", OBSERVATIONS);
    }

    private static Method find(String file, String check) throws ReflectiveOperationException {
        var name = Character.toLowerCase(check.charAt(0)) + check.substring(1);
        return Arrays.stream(Class.forName(file).getDeclaredMethods()).filter(each -> each.getName().equals(name))
            .findFirst().orElseThrow(() -> new NoSuchMethodException(file + "." + name));
    }

    /** The texts of both values must be the same on every machine. */
    public static void expect(String subject, Object got, Object expected) {
        note(Objects.deepEquals(got, expected), false, subject, shown(expected), shown(got), "");
    }

    /** Boxed, an int would not equal a long. */
    public static void expect(String subject, long got, long expected) {
        expect(subject, (Object) got, (Object) expected);
    }

    public static void expect(String subject, double got, double expected) {
        expect(subject, (Object) got, (Object) expected);
    }

    /** For values that differ between machines. `detail` is only shown. */
    public static void expectThat(String subject, boolean holds, String expected, Object detail) {
        note(holds, false, subject, expected, "something that is not", shown(detail));
    }

    /** For two arrays of one type. */
    public static void expectElements(String subject, Object got, Object expected) {
        int length = Array.getLength(got);
        if (length != Array.getLength(expected)) {
            note(false, true, subject, Array.getLength(expected) + " elements", length + " elements", "");
            return;
        }
        compared++;
        var wrong = IntStream.range(0, length)
            .filter(at -> !Objects.deepEquals(Array.get(got, at), Array.get(expected, at))).toArray();
        if (wrong.length > 0) {
            note(false, true, subject, shown(Array.get(expected, wrong[0])) + " at element " + wrong[0],
                shown(Array.get(got, wrong[0])) + ", with " + wrong.length + " of " + length + " elements wrong", "");
        }
    }

    /** Of the calls of this name in the whole check, the last has this argument. clcompat's layer sees to that. */
    public static void expectSent(String call, String argument, long value) {
        compared++;
        OBSERVATIONS.add(Map.of("call", call, "argument", argument, "value", value));
    }

    /** During this check, the driver gets exactly so many. */
    public static void expectCalls(String call, int count) {
        compared++;
        OBSERVATIONS.add(Map.of("call", call, "count", count));
    }

    private static void note(boolean holds, boolean data, String subject, String expected, String got, String detail) {
        compared++;
        if (!holds) {
            OBSERVATIONS.add(
                Map.of("data", data, "subject", subject, "expected", expected, "got", got, "detail", detail));
        }
    }

    /** An array by its elements, where toString would give its address. */
    private static String shown(Object value) {
        var listed = Arrays.deepToString(new Object[] {value});
        return listed.substring(1, listed.length() - 1);
    }
}
