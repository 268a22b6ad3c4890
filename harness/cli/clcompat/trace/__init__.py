"""Watching any OpenCL program through the layer: what `clcompat check` and `clcompat compare` are made of."""
