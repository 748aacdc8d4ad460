"""Running a network in ONNX Runtime, which starts far sooner than torch, transformers and PyG.

Each network is exported once, from the same torch module that training uses, into the user's cache folder.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from unipoly.models.inputs import Arrays

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from torch import nn

# Without this, ONNX Runtime starts an uploader and writes a device id as it loads, before its API can turn them off.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


class OnnxRunner:
    """Runs the network at ``path``. If it is missing or damaged, the first call exports the module from ``build``."""

    def __init__(self, path: Path, build: Callable[[], "nn.Module"], threads: int | None = None) -> None:
        self.path, self.build, self.threads = path, build, threads
        self.session: InferenceSession | None = None

    def __call__(self, arrays: Arrays) -> list[np.ndarray]:
        if self.session is None:
            self.session = self._open(arrays)
        return self.session.run(None, arrays)

    def _open(self, example: Arrays) -> "InferenceSession":
        import onnxruntime
        from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, InvalidProtobuf, NoSuchFile

        onnxruntime.disable_telemetry_events()  # For the Windows builds that ignore the variable.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads or 0
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # RDKit's workers need the cores.
        try:
            return onnxruntime.InferenceSession(self.path, options, ["CPUExecutionProvider"])
        except (NoSuchFile, InvalidProtobuf, InvalidArgument, Fail):
            from unipoly.embedding.export import export

            export(self.build(), example, self.path)
            return onnxruntime.InferenceSession(self.path, options, ["CPUExecutionProvider"])
