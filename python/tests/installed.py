"""Uses the installed package as a job would. Its argument is a jar that the job has besides the plugin's."""

import sys
from pathlib import Path

import spark_webgpu
from pyspark.sql import SparkSession

KERNEL = """
@group(0) @binding(0) var<uniform> row_count: u32;
@group(0) @binding(1) var<storage, read> n: array<i32>;
@group(0) @binding(2) var<storage, read_write> twice: array<i32>;
// It's text with {braces}, quotes and a \\ in it.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < row_count) { twice[id.x] = 2 * n[id.x]; }
}
"""


def gpu_batches(frame):
    """The batches that the GPU computed for a DataFrame that has been collected."""
    pending, batches = [frame._jdf.queryExecution().executedPlan()], 0
    while pending:
        node = pending.pop()
        pending += [node.children().apply(child) for child in range(node.children().size())]
        batches += node.longMetric("gpuBatches").value() if node.metrics().contains("gpuBatches") else 0
    return batches


def on_gpu(frame):
    rows = [tuple(row) for row in frame.collect()]
    assert gpu_batches(frame) > 0, frame._jdf.queryExecution().toString()
    return sorted(rows)


def check_functions(spark):
    spark.conf.set("spark.sql.adaptive.enabled", False)
    assert on_gpu(spark.range(1000).where("id % 2 = 1").selectExpr("sum(id)")) == [(250000,)]
    one = spark.range(1).selectExpr("array(id, 1, 2, 3, 4, 5) flat", "array(array(id, 1), array(2L, 3)) nested")
    assert on_gpu(one.select(spark_webgpu.tensor_transpose("flat", [1, 0], shape=[2, 3]))) == [([0, 3, 1, 4, 2, 5],)]
    assert on_gpu(one.select(spark_webgpu.tensor_transpose(one.nested, (1, 0)))) == [([[0, 2], [1, 3]],)]
    choices = spark.range(1).selectExpr("array(id = 0, id = 1) c", "array(id + 1, 2) a", "array(id + 3, 4) b")
    assert on_gpu(choices.select(spark_webgpu.tensor_where("c", "a", "b"))) == [([1, 4],)]
    assert on_gpu(choices.select(spark_webgpu.tensor_where("c", "a", "b", shape=[2]))) == [([1, 4],)]
    matrix = spark.range(3).selectExpr("id `it's`", "array(id, id + 10) v").cache()
    assert on_gpu(spark_webgpu.transpose_matrix(matrix, "it's", "v")) == [(0, [0, 1, 2]), (1, [10, 11, 12])]
    assert matrix.storageLevel.useMemory
    numbers = spark.range(3).selectExpr("int(id) n")
    assert on_gpu(spark_webgpu.webgpu_kernel(numbers, KERNEL, "n INT, twice INT")) == [(0, 0), (1, 2), (2, 4)]


def check_udfs(spark):
    """Spark 3.5 reads a UDF's input on a second thread, which a limit leaves running when the task ends."""
    from pyspark.sql.functions import udf

    rows = spark.range(0, 3_000_000, 1, 6).where("id % 3 = 1").selectExpr("concat('row ', id) s").coalesce(1)
    for _ in range(3):
        assert [row[0] for row in rows.select(udf(str.upper)("s")).take(2)] == ["ROW 1", "ROW 4"]


def main():
    other_jar = Path(sys.argv[1])
    builder = SparkSession.builder.config("spark.webgpu.placement", "always").config("spark.webgpu.strict", True)
    assert spark_webgpu.enable(builder) is builder
    spark = builder.config("spark.ui.enabled", False).getOrCreate()
    settings = spark.sparkContext.getConf()
    jars = [Path(entry).name for entry in settings.get("spark.jars").split(",")]
    assert jars == [other_jar.name, spark_webgpu.jar().name], jars
    assert settings.get("spark.plugins").endswith("OtherPlugin,dev.sparkwebgpu.WebGpuPlugin")
    assert ("_2.12" in jars[1]) == spark.version.startswith("3.5.")
    check_functions(spark)
    check_udfs(spark)
    assert spark_webgpu.enable(SparkSession.builder).getOrCreate() is spark
    spark.stop()

    plain = SparkSession.builder.config("spark.plugins", "").getOrCreate()
    try:
        spark_webgpu.enable(SparkSession.builder).getOrCreate()
        raise AssertionError("A session without the plugin was returned")
    except RuntimeError as refusal:
        assert "spark.stop()" in str(refusal)
    plain.stop()
    print("The package works on Spark", spark.version)


if __name__ == "__main__":
    main()
