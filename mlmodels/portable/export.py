"""Traces a model into ONNX, and checks the file's answers against the model's own."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from mlmodels.manifest import Correction, Manifest
from mlmodels.portable.graph import Graph, Port, Trial
from mlmodels.portable.runtime import session_of, traced

ONNX, OPSET = "model.onnx", 17
TOLERANCE = 0.001  # of a probability, or of the target's standard deviation


class Disagreement(Exception):
    """The exported file does not answer as its model does."""


class _Corrected(nn.Module):
    """The first output as float64, which a number far from zero needs, after any slope and bias."""

    def __init__(self, module: nn.Module, correction: Correction | None) -> None:
        super().__init__()
        self.module = module
        self.line = torch.from_numpy(np.array([correction.slope, correction.bias])) if correction else None

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = self.module(*inputs)
        first, *rest = outputs if isinstance(outputs, tuple) else [outputs]
        return first.double() if self.line is None else first.double() * self.line[0] + self.line[1], *rest


def outputs_of(graph: Graph, manifest: Manifest) -> Sequence[Port]:
    if graph.outputs:
        return graph.outputs
    if count := len(manifest.classes):
        return [Port("probabilities", ("batch", count), "In the order of `classes` in `manifest.json`.")]
    return [Port("values", ("batch",), "Each fruit's number.")]


def exported(graph: Graph, manifest: Manifest, example: Trial) -> bytes:
    """`example` is made up, so that the file depends on the weights alone."""
    ports = [*graph.inputs, *outputs_of(graph, manifest)]
    # What a trace might miss is caught by `check`.
    content = traced(
        _Corrected(copy.deepcopy(graph.module).cpu(), manifest.correction).eval(),
        list(map(torch.from_numpy, _floats(example.inputs))),
        opset_version=OPSET,
        input_names=[port.name for port in graph.inputs],
        output_names=[port.name for port in ports[len(graph.inputs) :]],
        dynamic_axes={
            port.name: {index: axis for index, axis in enumerate(port.axes) if isinstance(axis, str)}
            for port in ports
        },
    )
    return _with_stated_sizes(content, ports[len(graph.inputs) :])


def check(content: bytes, graph: Graph, trial: Trial, spread: float) -> None:
    """One row, two rows and all at once, since a trace can mistake its own batch size for a constant."""
    session = session_of(content, torch.get_num_threads())
    arrays = dict(zip((port.name for port in graph.inputs), _floats(trial.inputs), strict=True))
    for rows in (np.s_[-1:], np.s_[:2], np.s_[:]):
        found = session.run(None, {name: array[rows] for name, array in arrays.items()})[0]
        expected = trial.expected[rows]
        if found.shape != expected.shape:
            raise Disagreement(f"its output has the shape {found.shape}, not {expected.shape}")
        if not (gap := np.abs(found - expected).max()) <= TOLERANCE * spread:
            raise Disagreement(f"its answers are off by {gap:.2g}, and {TOLERANCE * spread:.2g} is allowed")


def _floats(arrays: Sequence[NDArray[Any]]) -> list[NDArray[np.float32]]:
    return [np.ascontiguousarray(array, np.float32) for array in arrays]


def _with_stated_sizes(content: bytes, outputs: Sequence[Port]) -> bytes:
    """The exporter loses track of some fixed sizes, and other runtimes allocate by them."""
    model = onnx.load_from_string(content)
    for output, port in zip(model.graph.output, outputs, strict=True):
        output.CopyFrom(
            onnx.helper.make_tensor_value_info(port.name, output.type.tensor_type.elem_type, port.axes)
        )
    return bytes(model.SerializeToString())
