"""The wrappers under test: their manifests, their installations, and building their adapters."""
