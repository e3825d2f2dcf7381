"""Compares pandas and Arrow UDFs with and without the plugin. PySparkTest submits this script."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import pyarrow.compute as pc
from pyspark.errors import PySparkException
from pyspark.ml.linalg import Vectors, VectorUDT
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.config("spark.sql.session.timeZone", "Asia/Kolkata").getOrCreate()
BATCH_ROWS = "spark.sql.execution.arrow.maxRecordsPerBatch"
COLUMNS = {
    "flag": "id % 3 = 0",
    "tiny": "tinyint(id % 100)",
    "small": "smallint(id % 30000)",
    "whole": "int(id)",
    "single": "float(id / 7)",
    "ratio": "id / 7",
    "price": "cast(id / 7 as decimal(9, 2))",
    "fortune": "cast(id * 1e15 / 7 as decimal(30, 4))",
    "day": "date_add(date'1960-01-01', int(id))",
    "instant": "timestamp_micros(id * 987654321001)",
    "clock": "cast(timestamp_seconds(id * 1000) as timestamp_ntz)",
    "span": "make_dt_interval(0, 0, 0, id)",
    "word": "repeat(concat('é', id), int(id % 4))",
    "bytes": "unhex(hex(id))",
    "numbers": "if(id % 5 = 0, array(), array(ratio, null, 1.5d))",
    "pair": "named_struct('word', word, 'words', if(id % 2 = 0, array(word, 'x'), null))",
}


@contextmanager
def settings(values):
    before = {key: spark.conf.get(key, None) for key in values}
    for key, value in values.items():
        spark.conf.set(key, value)
    try:
        yield
    finally:
        for key, value in before.items():
            spark.conf.unset(key)
            if value is not None:
                spark.conf.set(key, value)


def nodes(plan):
    name = plan.getClass().getSimpleName()
    if name == "AdaptiveSparkPlanExec":
        return nodes(plan.executedPlan())
    if name.endswith("QueryStageExec"):
        return nodes(plan.plan())
    children = plan.children()
    return [plan] + [node for child in range(children.size()) for node in nodes(children.apply(child))]


def outcome(frame):
    try:
        return [repr(row) for row in frame.collect()]
    except PySparkException as error:
        return type(error).__name__, error.getCondition(), "no thirteen" in str(error)


def compare(query, in_stage=True, fails=False, replays=False):
    """Returns a function that sums a metric of the stages which end in UDFs."""
    with settings({"spark.webgpu.enabled": False}):
        expected = outcome(query())
    frame = query()
    actual = outcome(frame)
    plan = frame._jdf.queryExecution().executedPlan()
    assert isinstance(expected, tuple) == fails and expected, expected
    assert actual == expected, (plan.toString(), [pair for pair in zip(actual, expected) if pair[0] != pair[1]][:3])
    with_udfs = [node for node in nodes(plan) if "ArrowEvalPython" in node.nodeName()]
    assert with_udfs, plan.toString()
    assert all(node.nodeName().startswith("WebGpuStage") == in_stage for node in with_udfs), plan.toString()

    def metric(name):
        return sum(node.metrics().apply(name).value() for node in with_udfs)

    if in_stage and not fails:
        assert metric("gpuBatches") > 0 or replays
        assert (metric("replayedBatches") > 0) == replays
        assert metric("pythonDataSent") > 0 and metric("pythonNumRowsReceived") > 0
    return metric


def events(rows=2000):
    frame = spark.range(0, rows, 1, 2)
    for place, (name, value) in enumerate(COLUMNS.items()):
        frame = frame.withColumn(name, F.expr(f"if(hash(id, {place}) % 9 = 0, null, {value})"))
    return frame


halved = F.pandas_udf(lambda numbers: numbers // 2, "long")
batch_size = F.pandas_udf(lambda values: pd.Series([len(values)] * len(values)), "int")


def every_type_goes_and_comes_back():
    def query():
        frame = events()
        same = [F.pandas_udf(lambda values: values, frame.schema[name].dataType)(name) for name in COLUMNS]
        return frame.select("*", *same)

    with settings({BATCH_ROWS: 333}):
        compare(query)


def batches_end_where_sparks_do():
    for rows, device_rows in (10000, 1 << 20), (77, 100), (100, 77), (-1, 500):
        with settings({BATCH_ROWS: rows, "spark.webgpu.batch.rows": device_rows}):
            compare(lambda: spark.range(0, 25000, 1, 2).where("id % 7 > 0").select("id", batch_size("id")))


def batches_keep_to_sparks_bound_on_bytes():
    with settings({"spark.sql.execution.arrow.maxBytesPerBatch": 100_000}):
        compare(lambda: spark.range(0, 200, 1, 1).select(batch_size(F.expr("rpad(string(id), 9000, 'x')"))))


def arguments_may_be_computed_named_repeated_or_nested():
    minus = F.pandas_udf(lambda left, right: left - right, "long")
    compare(
        lambda: events().select(
            minus(right=F.col("id") * 2, left=F.lit(5)),
            minus("id", "id"),
            halved(halved(F.col("id") * 2)),
            halved(halved("id") + 1),
        )
    )
    metric = compare(lambda: events().select(halved(F.expr("length(soundex(word))"))))
    assert metric("hostExpressionRows") == 2000


def stages_continue_on_both_sides():
    def query():
        names = F.broadcast(spark.range(10).selectExpr("id key", "string(id) name"))
        joined = events().join(names, F.expr("id % 20 = key")).where(halved("id") % 3 > 0)
        return joined.groupBy("name").agg(F.sum(halved("whole")), F.sum("price")).orderBy("name")

    compare(query)
    compare(lambda: events().groupBy("tiny").agg(F.sum("id").alias("n")).select("tiny", halved("n")).orderBy("tiny"))


def an_iterator_may_give_batches_of_any_size():
    @F.pandas_udf("string")
    def regrouped(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        values = pd.concat(list(batches)).astype(object)
        sizes = random.Random(7)
        while len(values):
            size = sizes.choice([0, 1, 9, 250, 700])
            yield values[:size]
            values = values[size:]

    with settings({BATCH_ROWS: 250}):
        compare(lambda: events().select("*", regrouped("word")))


def rows_that_wait_for_python_can_spill():
    @F.pandas_udf("long")
    def after_all(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        yield from list(batches)

    def query():
        wide = spark.range(0, 100_000, 1, 1).selectExpr("id", "rpad(string(id), 1000, 'x') text")
        return wide.repartition(1).withColumn("same", after_all("id")).selectExpr("bit_xor(hash(text, same))")

    assert compare(query)("spilledBytes") > 0


def types_that_kernels_do_not_read_pass_around_and_come_back():
    @F.pandas_udf("map<string,int>")
    def counts(words):
        return pd.Series([{word: len(word)} if isinstance(word, str) else None for word in words])

    compare(lambda: events().withColumn("tags", F.expr("map(id, word)")).repartition(1).select("tags", counts("word")))
    vector = F.udf(lambda number: Vectors.dense([number, 1]), VectorUDT(), useArrow=True)
    if spark.version >= "4.1":
        compare(lambda: events().select(vector("id")))
    size = F.pandas_udf(lambda maps: maps.map(len), "int")
    with settings({BATCH_ROWS: 333}):
        compare(lambda: events().select(size(F.expr("map(id, word)")), batch_size("id")), in_stage=False)


def other_kinds_of_arrow_udf_run_too():
    compare(lambda: events().select(F.udf(lambda word: word and word[::-1], "string", useArrow=True)("word")))
    if spark.version >= "4.1":
        compare(lambda: events().select(F.arrow_udf(lambda words: pc.utf8_upper(words), "string")("word")))


def a_udf_that_stays_with_spark_reads_a_stage_or_a_cache():
    with settings({BATCH_ROWS: 333, "spark.webgpu.batch.rows": 500}):
        compare(lambda: events().select("price", "word", batch_size(F.rand(1)), halved("id")), in_stage=False)
        cached = spark.range(0, 3000, 1, 1).selectExpr("id", "cast(id / 7 as decimal(9, 2)) price").cache()
        with settings({"spark.sql.execution.arrow.useLargeVarTypes": True}):
            compare(lambda: cached.select("price", batch_size("price")), in_stage=False)
        compare(lambda: cached.select("price", batch_size("price")))


def a_replay_shows_python_each_row_once():
    seen = spark.sparkContext.accumulator(0)

    def counting(numbers):
        seen.add(len(numbers))
        return numbers

    def query():
        wide = spark.range(0, 900, 1, 1).selectExpr("id", "repeat('x', if(id = 450, 40000000, 1)) text")
        counted = F.pandas_udf(counting, "long").asNondeterministic()
        return wide.repartition(1).select(counted("id"), batch_size("text"))

    with settings({BATCH_ROWS: 333, "spark.sql.execution.arrow.maxBytesPerBatch": 1 << 30}):
        compare(query, replays=True)
    assert seen.value == 2 * 900


def errors_are_sparks():
    def picky(numbers):
        if (numbers == 13).any():
            raise ValueError("no thirteen")
        return numbers

    compare(lambda: events().select(F.pandas_udf(picky, "long")("id")), fails=True)
    compare(lambda: events().select(halved(F.expr("100 div (id - 1500)"))), fails=True)
    compare(lambda: events().select(F.pandas_udf(lambda numbers: numbers[1:], "long")("id")), fails=True)


def a_limit_stops_early():
    compare(lambda: spark.range(0, 1 << 40, 1, 1).where(halved("id") % 1000 == 0).limit(5))


for case in (
    errors_are_sparks,
    every_type_goes_and_comes_back,
    batches_end_where_sparks_do,
    batches_keep_to_sparks_bound_on_bytes,
    arguments_may_be_computed_named_repeated_or_nested,
    stages_continue_on_both_sides,
    an_iterator_may_give_batches_of_any_size,
    rows_that_wait_for_python_can_spill,
    types_that_kernels_do_not_read_pass_around_and_come_back,
    other_kinds_of_arrow_udf_run_too,
    a_udf_that_stays_with_spark_reads_a_stage_or_a_cache,
    a_replay_shows_python_each_row_once,
    a_limit_stops_early,
):
    print(case.__name__, flush=True)
    case()

assert spark._jvm.dev.sparkwebgpu.runtime.env.HostMemory.allocator().getAllocatedMemory() == 0
print("All cases agree")
