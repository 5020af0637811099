"""The largest table that is read, and the refusals past it."""

from treeyard.errors import TreeyardError

MEGABYTE = 1024 * 1024
MAX_BYTES = 25 * MEGABYTE
MAX_UNPACKED_BYTES = 100 * MEGABYTE
MAX_ROWS = 200_000
# Spreadsheets can pad a table with a million empty lines.
MAX_LINES = 1_100_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
MAX_CLASSES = 100


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise TreeyardError(
            f"This file is larger than the limit of {MAX_BYTES // MEGABYTE} MB. "
            "Save a sample of its rows, or fewer columns."
        )


def too_many_lines() -> TreeyardError:
    return TreeyardError(
        f"This file has more than the limit of {MAX_LINES:,} lines, counting empty ones. "
        "Copy the table into a new file."
    )


def check_shape(n_rows: int, n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise TreeyardError(
            f"This table has more than the limit of {MAX_COLUMNS:,} columns. "
            "Save only the columns that you need."
        )
    if n_rows > MAX_ROWS:
        raise TreeyardError(
            f"This table has more than the limit of {MAX_ROWS:,} rows. Save a sample of its rows."
        )
    if n_rows * n_columns > MAX_CELLS:
        raise TreeyardError(
            f"This table has more than the limit of {MAX_CELLS:,} cells. With its {n_columns:,} "
            f"columns, keep at most {MAX_CELLS // n_columns:,} rows."
        )
