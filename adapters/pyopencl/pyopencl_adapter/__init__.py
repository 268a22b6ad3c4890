"""The operations of the PyOpenCL adapter, one module for each subject."""
