"""The plugin's four SQL functions, for DataFrames."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame


def tensor_transpose(values: Column | str, perm: Sequence[int], shape: Sequence[int] | None = None) -> Column:
    """Reorders the axes of nested arrays, or of a flat row-major array that has this shape.

    Axis i of the result is axis perm[i].
    """
    return _call("tensor_transpose", [values], [perm] if shape is None else [shape, perm])


def tensor_where(
    condition: Column | str, a: Column | str, b: Column | str, shape: Sequence[int] | None = None
) -> Column:
    """Takes the elements from a where the condition is true or at least 1, and otherwise from b.

    The operands are nested arrays, or flat row-major arrays that have this shape.
    """
    return _call("tensor_where", [condition, a, b], [] if shape is None else [shape])


def transpose_matrix(matrix: DataFrame, index: str, values: str) -> DataFrame:
    """Transposes a matrix that is held as rows of an integer index and an array, whose columns have these names."""
    return _call_on_table("transpose_matrix", "transposeMatrix", matrix, index, values)


def webgpu_kernel(table: DataFrame, wgsl: str, output_schema: str) -> DataFrame:
    """Runs a WGSL compute kernel on the rows of a table. The schema is text, such as "id BIGINT, score FLOAT"."""
    return _call_on_table("webgpu_kernel", "kernel", table, wgsl, output_schema)


def _call(function: str, columns: list[Column | str], dimensions: list[Sequence[int]]) -> Column:
    from pyspark.sql import functions

    arrays = [functions.array(*map(functions.lit, numbers)).cast("array<int>") for numbers in dimensions]
    return functions.call_function(function, *columns, *arrays)


def _call_on_table(function: str, java_method: str, table: DataFrame, first: str, second: str) -> DataFrame:
    spark: Any = table.sparkSession
    result: DataFrame
    if ".connect." in type(spark).__module__:
        query = f"SELECT * FROM {function}(TABLE({{table}}), :first, :second)"
        result = spark.sql(query, {"first": first, "second": second}, table=table)
    else:
        # Here spark.sql would make a view of the table, and uncache the table when it drops the view.
        call = getattr(spark._jvm.dev.sparkwebgpu.WebGpu, java_method)
        frame: Any = type(table)
        result = frame(call(table._jdf, first, second), spark)
    return result
