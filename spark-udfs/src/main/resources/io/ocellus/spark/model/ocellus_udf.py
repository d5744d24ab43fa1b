"""Unpickles a declared model in the surroundings that Spark gives its own Python workers."""

import importlib
import json
import os
import pickle
import sys
from collections.abc import Callable
from typing import Any

from ocellus_results import encode


def load(messages: list[bytes]) -> Callable[[Any], list[bytes]]:
    from pyspark import Broadcast, SparkFiles

    settings, command, *pickles = json.loads(messages[0]), *messages[1:]
    version = "{}.{}".format(*sys.version_info)
    if version != settings["version"]:
        raise RuntimeError(
            f"the executor has Python {version}, but the driver has {settings['version']}. "
            "Set PYSPARK_PYTHON to the same version"
        )
    folder = settings["folder"]
    SparkFiles._root_directory, SparkFiles._is_running_on_worker = folder, True
    sys.path[1:1] = [*(os.path.join(folder, name) for name in settings["includes"][::-1]), folder]
    importlib.invalidate_caches()
    registry = sys.modules[Broadcast.__module__]._broadcastRegistry
    for number, data in zip(settings["broadcasts"], pickles, strict=True):
        registry[number] = Broadcast(path="")
        registry[number]._value = pickle.loads(data)

    udf = pickle.loads(command)
    function, returns = pickle.loads(udf.value) if isinstance(udf, Broadcast) else udf
    model = function.load()
    if not callable(model):
        raise TypeError(f"load() must give a function of a batch, but gave {type(model).__name__}")
    return lambda batch: encode(model(batch), returns, len(batch))
