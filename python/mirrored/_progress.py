"""Following a long call of the library: a callable or a bar, and exceptions that cancel it."""

import importlib
import sys
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from ._native import Handle, check, ffi

Report = Callable[[int, int], object]
Progress = Report | bool | None

BAR_DELAY_SECONDS = 2.0


def check_progress(progress: Progress) -> None:
    """Raises for a value that would fail only once a run had become long."""
    if progress is True:
        importlib.import_module("tqdm")
    elif not (progress is None or progress is False or callable(progress)):
        raise TypeError(f"progress must be None, a bool or a callable, not {progress!r}")


def _is_watched() -> bool:
    stream = sys.stderr
    is_notebook = type(stream).__module__.startswith("ipykernel")
    return is_notebook or (hasattr(stream, "isatty") and stream.isatty())


class _Bar:
    """Appears after a delay, if it is wanted and tqdm is installed."""

    def __init__(self, label: str, is_wanted: bool) -> None:
        self._label = label
        self._is_due = is_wanted
        self._start = time.monotonic()
        self._shown: Any = None

    def __call__(self, done: int, total: int) -> None:
        if self._shown is not None:
            self._shown.update(done - self._shown.n)
        elif self._is_due and done < total and time.monotonic() - self._start >= BAR_DELAY_SECONDS:
            self._is_due = False
            try:
                tqdm = importlib.import_module("tqdm").tqdm
            except ImportError:
                return
            self._shown = tqdm(
                desc=self._label,
                initial=done,
                total=total,
                unit=" pairs",
                unit_scale=True,
                leave=False,
                file=sys.stderr,
            )

    def close(self) -> None:
        if self._shown is not None:
            self._shown.close()


def follow(call: Callable[[Handle], int], progress: Progress, label: str) -> None:
    """Makes a call that takes a MirroredProgress. What that raises cancels it, and is raised here.

    Python handles signals whenever the function runs, so that includes KeyboardInterrupt.
    """
    bar = _Bar(label, progress is True or (progress is None and _is_watched()))
    report = progress if callable(progress) else bar
    raised: list[BaseException] = []

    def go_on(done: int, total: int, _user: Handle) -> bool:
        report(done, total)
        return True

    # A `try` inside go_on would miss an interrupt that arrives as the function is entered.
    def keep(_kind: object, error: BaseException, traceback: Any) -> None:
        raised.append(error.with_traceback(traceback))

    with closing(bar):
        status = call(ffi.callback("MirroredProgress", go_on, error=False, onerror=keep))
        if raised:
            raise raised.pop()
        check(status)
