"""Giving classes and functions the module that users import them from."""

import sys


def claim(module_name: str) -> None:
    """So that tracebacks and pickles name that module, and no private one, which may move."""
    module = sys.modules[module_name]
    for name in module.__all__:
        if callable(member := getattr(module, name)):
            member.__module__ = module_name
