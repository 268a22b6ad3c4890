"""The first difference that matters between the OpenCL work of two programs."""
