"""The transformer layers that both halves share, as int8 ONNX nodes."""

from dataclasses import dataclass

import numpy as np

from phototagger.domain.arrays import Floats
from phototagger.features.siglip.checkpoint import HEAD_SIZE
from phototagger.features.siglip.graph import Graph
from phototagger.features.siglip.quantise import BLOCK, hadamard, quantise_columns, rotate
from phototagger.features.siglip.weights import Weights

_GELU_DEPTH = 0.17
"""GELU is never below minus this."""
_GELU_ZERO = 16
"""How many of the 255 steps of a quantised GELU output lie below zero."""


@dataclass(frozen=True, slots=True)
class Linear:
    """x @ matrix + bias"""

    matrix: Floats
    bias: Floats

    def with_rotated_input(self) -> "Linear":
        return Linear(rotate(self.matrix.T).T, self.bias)

    def with_rotated_output(self) -> "Linear":
        return Linear(rotate(self.matrix), rotate(self.bias))


class Transformer:
    """Adds the layers of `vision_model` or `text_model`. Tokens are (1, count, width)."""

    def __init__(self, graph: Graph, weights: Weights, model: str) -> None:
        self._graph = graph
        self._weights = weights
        self._model = model
        self.positions = self.tensor("embeddings.position_embedding.weight")
        self.width: int = self.positions.shape[1]
        self.heads = self.width // HEAD_SIZE
        self._hadamard = graph.constant(hadamard())

    def tensor(self, name: str) -> Floats:
        return self._weights[f"{self._model}.{name}"]

    def linear(self, name: str) -> Linear:
        return Linear(self.tensor(f"{name}.weight").T, self.tensor(f"{name}.bias"))

    def norm(self, tokens: str, name: str) -> str:
        gain, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return self._graph.add("LayerNormalization", tokens, gain, bias, epsilon=1e-6)

    def float_product(self, tokens: str, linear: Linear) -> str:
        return self._graph.add("Add", self._graph.add("MatMul", tokens, linear.matrix), linear.bias)

    def layers(self, embeddings: str, *, last_token_only: bool = False) -> str:
        """Add the positions and run every layer."""
        tokens = self._graph.add("Add", embeddings, self.positions)
        depth = 0
        while f"{self._model}.encoder.layers.{depth}.mlp.fc1.weight" in self._weights:
            depth += 1
        for index in range(depth):
            layer = f"encoder.layers.{index}"
            tokens = self._attention(tokens, layer, last_token_only and index == depth - 1)
            tokens = self._mlp(tokens, layer)
        return tokens

    def _attention(self, tokens: str, layer: str, last_token_only: bool) -> str:
        query, key, value, out = (
            self.linear(f"{layer}.self_attn.{name}_proj").with_rotated_input()
            for name in ("q", "k", "v", "out")
        )
        asking = normed = self._rotated_norm(tokens, f"{layer}.layer_norm1")
        if last_token_only:
            last = np.array([-1], np.int64)
            asking, tokens = (self._graph.add("Gather", x, last, axis=1) for x in (normed, tokens))
        mixed = self._graph.add(
            "MultiHeadAttention",
            self._product(asking, query),
            self._product(normed, key),
            # Blocks lie within a head, so attention passes their rotation on to `out`.
            self._product(normed, value.with_rotated_output()),
            num_heads=self.heads,
        )
        return self._graph.add("Add", tokens, self._product(mixed, out))

    def _mlp(self, tokens: str, layer: str) -> str:
        normed = self._rotated_norm(tokens, f"{layer}.layer_norm2")
        hidden = self._product(normed, self.linear(f"{layer}.mlp.fc1").with_rotated_input())
        hidden = self._graph.add("FastGelu", hidden)
        change = self._product_by_token(hidden, self.linear(f"{layer}.mlp.fc2"))
        return self._graph.add("Add", tokens, change)

    def _rotated_norm(self, tokens: str, name: str) -> str:
        """A few channels of a norm's output are 20 to 50 times the rest, until rotated."""
        blocks = self._graph.reshape(self.norm(tokens, name), -1, BLOCK)
        rotated = self._graph.add("MatMul", blocks, self._hadamard)
        return self._graph.reshape(rotated, 1, -1, self.width)

    def _product(self, tokens: str, linear: Linear) -> str:
        """An int8 product with one scale for all tokens."""
        matrix, scales = quantise_columns(linear.matrix)
        return self._graph.add("DynamicQuantizeMatMul", tokens, matrix, scales, "", linear.bias)

    def _product_by_token(self, hidden: str, linear: Linear) -> str:
        """An int8 product with a scale for each token, for the output of GELU.

        A few tokens there are thousands of times the rest, which a shared scale rounds to zero.
        """
        add, zero = self._graph.add, np.uint8(_GELU_ZERO)
        step = add("Mul", add("ReduceMax", hidden, axes=[-1]), np.float32(1 / (255 - _GELU_ZERO)))
        step = add("Max", step, np.float32(_GELU_DEPTH / _GELU_ZERO))
        steps = self._graph.reshape(step, -1)
        zeros = add("Expand", zero, add("Shape", steps))
        integers = add("QuantizeLinear", hidden, steps, zeros, axis=1)
        matrix, scales = quantise_columns(linear.matrix)
        product = add("MatMulIntegerToFloat", integers, matrix, np.float32(1), scales, zero)
        return add("Add", add("Mul", product, step), linear.bias)
