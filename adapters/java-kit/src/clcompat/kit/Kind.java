package clcompat.kit;

/** A kind of OpenCL object. */
public enum Kind {
    PLATFORM, DEVICE, CONTEXT, QUEUE, MEMORY, SAMPLER, PROGRAM, KERNEL, EVENT;

    /** What a query such as CL_QUEUE_CONTEXT answers with. */
    public static Kind answerTo(String query) {
        return switch (query.substring(query.lastIndexOf('_') + 1)) {
            case "PLATFORM" -> PLATFORM;
            case "DEVICE", "DEVICES" -> DEVICE;
            case "CONTEXT" -> CONTEXT;
            case "QUEUE", "DEFAULT" -> QUEUE;
            case "PROGRAM" -> PROGRAM;
            default -> MEMORY;
        };
    }
}
