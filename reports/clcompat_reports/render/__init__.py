"""The reports: terminal, JUnit, Markdown and HTML. Each is made from a judgement alone."""
