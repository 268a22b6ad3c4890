package clcompat.kit;

import java.nio.ByteBuffer;

/** Mapped memory. The owner is what the wrapper needs beside it to unmap it. */
public record Mapping(Object owner, ByteBuffer contents) { }
