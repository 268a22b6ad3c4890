package clcompat.kit;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Handlers by operation and form. A name is an operation, with a slash and the form if that is not the default. */
public final class Operations<R extends Arguments<R>> {
    private final Map<String, Map<String, Function<R, Object>>> handlers = new TreeMap<>();

    /** With those that call no wrapper. */
    public Operations() {
        value("host_data", r -> Arguments.hex(r.session.reads.get(r.number("host"))));
        action("write_mapped", r -> r.object("mapping", Mapping.class).contents().put(0, r.bytes("data")));
        value("take_callbacks", r -> Stream.generate(r.session.callbacks::poll).takeWhile(Objects::nonNull).toList());
    }

    public void value(String name, Function<R, Object> handler) {
        var parts = (name + "/default").split("/");
        handlers.computeIfAbsent(parts[0], key -> new TreeMap<>()).put(parts[1], handler);
    }

    public void action(String name, Consumer<R> handler) {
        value(name, request -> {
            handler.accept(request);
            return null;
        });
    }

    /** An operation whose result is stored under the request's id. */
    public void maker(String name, Function<R, Object> handler) {
        action(name, request -> request.keep(handler.apply(request)));
    }

    Map<String, Set<String>> forms() {
        return handlers.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().keySet()));
    }

    Object run(R request) {
        return handlers.get(request.text("op")).get(request.text("form")).apply(request);
    }
}
