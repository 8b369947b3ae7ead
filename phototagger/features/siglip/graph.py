"""Writing an ONNX graph whose weights go to disk as they come."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {
    "DynamicQuantizeMatMul",
    "FastGelu",
    "MatMulIntegerToFloat",
    "MultiHeadAttention",
}
_PAGE = 4096

Value = str | NDArray[Any] | np.generic
"""The name of a node's output, or a constant."""
Shapes = Mapping[str, Sequence[int | str]]


class Graph:
    """Nodes in the order of their use. Large constants are appended to `weights`."""

    def __init__(self, weights: BinaryIO) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: Value, output: str = "", **attributes: Any) -> str:
        """Append a node, and return the name of its output."""
        output = output or f"{operator}_{len(self._nodes)}"
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else None
        self._nodes.append(
            helper.make_node(operator, names, [output], output, domain=domain, **attributes)
        )
        return output

    def reshape(self, value: str, *shape: int) -> str:
        return self.add("Reshape", value, np.array(shape, np.int64))

    def constant(self, value: NDArray[Any] | np.generic) -> str:
        array, name = np.asarray(value), f"constant_{len(self._constants)}"
        if array.nbytes < _PAGE:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        # ONNX Runtime maps an aligned tensor instead of copying it.
        self._weights.write(bytes(-self._weights.tell() % _PAGE))
        place = {
            "location": Path(self._weights.name).name,
            "offset": self._weights.tell(),
            "length": array.nbytes,
        }
        self._weights.write(array.tobytes())
        self._constants.append(
            onnx.TensorProto(
                name=name,
                dims=array.shape,
                data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
                data_location=onnx.TensorProto.EXTERNAL,
                external_data=[
                    onnx.StringStringEntryProto(key=key, value=str(entry))
                    for key, entry in place.items()
                ],
            )
        )
        return name

    def save(self, path: Path, inputs: Shapes, outputs: Shapes) -> None:
        def declare(shapes: Shapes) -> list[onnx.ValueInfoProto]:
            return [
                helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
                for name, shape in shapes.items()
            ]

        graph = helper.make_graph(
            self._nodes, path.stem, declare(inputs), declare(outputs), self._constants
        )
        # Fixed versions, as onnx's defaults run ahead of what ONNX Runtime reads.
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        path.write_bytes(model.SerializeToString())
