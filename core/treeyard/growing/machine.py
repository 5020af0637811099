"""Ways to move array elements, each as suits the machine. All give the same results.

In WebAssembly NumPy pays for a function call on every element that it gathers or repeats, which
makes those ten times slower than arithmetic. Its comparison sort is 50 times slower than natively.
"""

from __future__ import annotations

import sys

import numpy as np

IN_WEBASSEMBLY = sys.platform == "emscripten"

if not IN_WEBASSEMBLY:
    # glibc hands large blocks back to the system, and faults them in again at the next level, until
    # it has seen a larger one freed.
    np.empty(1 << 24, np.uint8)


def repeated(values: np.ndarray, sizes: np.ndarray, starts: np.ndarray, total: int) -> np.ndarray:
    """Repeat along the last axis into runs of these `sizes` and `starts`, none of them empty."""
    if not IN_WEBASSEMBLY or total < 3 * len(sizes) + 2_000 // (values.size // len(sizes)):
        return values.repeat(sizes, -1)
    # A running sum of the steps between runs restores every bit, since integers wrap around.
    bits = np.ascontiguousarray(values).view(f"u{values.itemsize}")
    steps = np.zeros((*values.shape[:-1], total), bits.dtype)
    steps[..., 0], steps[..., starts[1:]] = bits[..., 0], bits[..., 1:] - bits[..., :-1]
    return np.add.accumulate(steps, -1, bits.dtype, steps).view(values.dtype)


def gathered(columns: np.ndarray, order: np.ndarray) -> np.ndarray:
    """`columns[:, order]` for a two-dimensional `order`, though not always contiguous."""
    if IN_WEBASSEMBLY and len(columns) > 1:
        return np.ascontiguousarray(columns.T).take(order, 0, mode="clip").transpose(2, 0, 1)
    return columns.take(order, 1, mode="clip")
