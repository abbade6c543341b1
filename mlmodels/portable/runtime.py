"""The only calls to torch's ONNX exporter and to ONNX Runtime."""

import io
import warnings
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn


def traced(module: nn.Module, example: Sequence[Tensor], **options: Any) -> bytes:
    """Tracing takes hundredths of a second, where the exporter built on torch.export takes several seconds.

    It is deprecated, which is why pyproject.toml holds torch to the versions that are known to have it.
    """
    written = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(module, tuple(example), written, dynamo=False, **options)  # type: ignore[arg-type]
    return written.getvalue()


def session_of(content: bytes, threads: int) -> Any:
    import onnxruntime  # only some models need it to predict

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
