"""Random draws that are the same on every machine and in every batch: hashes of counters."""

from __future__ import annotations

import numpy as np

# NumPy takes half as long over a small array if the other operand is an array too.
_16, _15, _FIRST, _SECOND = (np.array(n, np.uint32) for n in (16, 15, 0x7FEB352D, 0x846CA68B))


def scramble(keys: np.ndarray) -> np.ndarray:
    """A 32-bit integer hash (Wellons's lowbias32)."""
    keys = keys ^ (keys >> _16)
    keys *= _FIRST
    keys ^= keys >> _15
    keys *= _SECOND
    keys ^= keys >> _16
    return keys


def draws(seeds: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """The given draws of each seed's stream, as uint32 of shape (n_seeds, n_numbers)."""
    streams = scramble(seeds.astype(np.uint32) + np.uint32(0x9E3779B9))[:, None]
    return scramble(streams ^ scramble(numbers.astype(np.uint32) + np.uint32(1)))


def member_seeds(seed: int | None, members: np.ndarray) -> np.ndarray:
    return draws(np.array([seed or 0], np.uint32), members)[0]


def bootstrap(seeds: np.ndarray, n_rows: int) -> np.ndarray:
    """How often each row is drawn in `n_rows` draws per seed, with shape (n_seeds, n_rows)."""
    row = (draws(seeds, np.arange(n_rows)) * (n_rows / 2**32)).astype(np.intp)
    row += np.arange(len(seeds))[:, None] * n_rows
    return np.bincount(row.ravel(), minlength=row.size).reshape(row.shape)


def subsample(seeds: np.ndarray, n_rows: int, share: float) -> np.ndarray:
    """For each seed, a mask of `share` of the rows."""
    lots, last = draws(seeds, np.arange(n_rows)), max(1, int(share * n_rows)) - 1
    return lots <= np.partition(lots, last, axis=1)[:, last, None]
