package clcompat.lwjgl;

import clcompat.kit.Kind;

/** LWJGL's handles are plain numbers, so the user remembers what each is. */
record Handle(Kind kind, long address) { }
