"""One module for each subcommand, with a one-line docstring, `add_arguments(parser)` and `run(args)`.

Help must work before anything is installed, so a module imports third-party packages only inside `run`.
"""
