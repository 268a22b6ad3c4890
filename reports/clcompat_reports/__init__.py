"""The results model and its renderers."""
