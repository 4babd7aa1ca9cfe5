"""Pickle generators and detectors so that a worker's copy does what the caller's would."""

import io
import pickle
import threading
from contextlib import ExitStack, suppress
from functools import lru_cache
from typing import Any

import cloudpickle

from ..basics.own_code import own_modules
from ..basics.workers import STARTING_SECONDS, Job
from ..errors import ParameterError
from .fingerprint import fingerprint

CACHED: Any = type(lru_cache(abs))
LOCKS = {type(threading.Lock()): lambda: threading.Lock(), type(threading.RLock()): lambda: threading.RLock()}


class _Pickler(cloudpickle.Pickler):
    """It also copies locks and cached functions, which scripts often hold and cloudpickle refuses."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) in LOCKS:
            return LOCKS[type(value)], ()
        if type(value) is CACHED and (value.__module__ == "__main__" or "<locals>" in value.__qualname__):
            options = value.cache_parameters()
            return lambda function: lru_cache(**options)(function), (value.__wrapped__,)
        return super().reducer_override(value)


def pickled(name: str, value: Any, job: Job) -> bytes:
    """A worker imports the user's modules for itself. Where that gives something else, their contents are sent along.

    That happens if the user has set a module's variable, or has edited its file since importing it.
    """
    with suppress(Exception):
        data = _dumps(value)
        if not any(module.__name__.encode() in data for module in own_modules()):
            return data
        if job.call(lambda: fingerprint(pickle.loads(data)), seconds=STARTING_SECONDS) == fingerprint(value):
            return data
    with ExitStack() as stack:
        for module in own_modules():
            with suppress(ValueError):  # it is in `sys.modules` under another name
                if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                    cloudpickle.register_pickle_by_value(module)
                    stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return _dumps(value)
        except Exception as error:  # users' objects can refuse in any way
            raise ParameterError(
                f"{name!r} cannot be sent to a worker process ({error}); "
                "open files and connections inside the function, not outside it"
            ) from None


def _dumps(value: Any) -> bytes:
    _Pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()
