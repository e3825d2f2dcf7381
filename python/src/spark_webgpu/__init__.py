"""Runs PySpark's SQL and DataFrame operators on any vendor's GPU.

spark = spark_webgpu.enable(SparkSession.builder).getOrCreate()
"""

from spark_webgpu.functions import tensor_transpose, tensor_where, transpose_matrix, webgpu_kernel
from spark_webgpu.installation import jar
from spark_webgpu.session import enable

__all__ = ["enable", "jar", "tensor_transpose", "tensor_where", "transpose_matrix", "webgpu_kernel"]
