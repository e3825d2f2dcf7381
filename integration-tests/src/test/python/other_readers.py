"""Writes Parquet with and without the plugin, and compares what pyarrow and DuckDB read. PySparkTest submits this."""

import tempfile
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

spark = SparkSession.builder.config("spark.webgpu.batch.rows", 3000).getOrCreate()
ROWS = 20_000
COLUMNS = {
    "flag": "id % 3 = 0",
    "tiny": "tinyint(id / 100 - 100)",
    "whole": "int(id - 10000)",
    "few": "id div 4000",
    "single": "float((id - 10000) / 7)",
    "ratio": "case id % 5000 when 1 then double('NaN') when 2 then -0.0d else (id - 10000) / 7 end",
    "price": "cast((id - 10000) / 7 as decimal(9, 2))",
    "fortune": "cast((id - 10000) * 1e15 / 7 as decimal(30, 4))",
    "day": "date_add(date'1960-01-01', int(id))",
    "instant": "timestamp_micros((id - 10000) * 98765432101)",
    "clock": "cast(timestamp_seconds(id * 1000) as timestamp_ntz)",
    "word": "concat(if(id < 10000, 'a', 'é'), lpad(string(id), 5, '0'), repeat('x', int(id % 100)))",
    "kind": "elt(int(id div 5000) + 1, '', 'click', 'view', '購入')",
    "bytes": "unhex(hex(id * 3))",
    "numbers": "if(id % 5 = 0, array(), array(id, null, 7))",
    "pair": "named_struct('id', id, 'words', if(id % 2 = 0, array(array(string(id)), array(), null), null))",
    "tags": "if(id % 7 = 0, map(), map('first', id, 'second', null))",
}
# Each of these is false for some row groups, by their statistics.
FILTERS = [
    ("id", "==", 12_345),
    ("whole", "<", -9000),
    ("tiny", ">=", 99),
    ("few", "==", 3),
    ("single", ">", 1400.0),
    ("ratio", "<=", 0.0),
    ("word", ">=", "é19"),
    ("word", "<", "a001"),
    ("kind", "==", "購入"),
]
CONDITIONS = [
    *(f"{column} {operator} {value!r}" for column, operator, value in FILTERS),
    "true",
    "ratio > 1e9",
    "price < -1400",
    "fortune between -1e15 and 1e15",
    "day < date '1960-02-01'",
    "clock > timestamp '1970-08-01 00:00:00'",
    "epoch_us(instant) < 0",
    "bytes >= '\\xE0'::blob",
    "pair.id = 77",
    "word is null and numbers is not null",
]


def write(folder, on_gpu, codec):
    spark.conf.set("spark.webgpu.enabled", on_gpu)
    values = [f"if(hash(id, '{name}') % 9 = 0, null, {value}) {name}" for name, value in COLUMNS.items()]
    writer = spark.range(0, ROWS, 1, 1).selectExpr("id", *values).write
    writer.option("parquet.block.size", 200_000).option("parquet.page.row.count.limit", 500)
    writer.parquet(str(folder), compression=codec)
    spark._jsc.sc().listenerBus().waitUntilEmpty()
    store = spark._jsparkSession.sharedState().statusStore()
    execution = store.executionsList().last()
    metrics = execution.metrics()
    shown = store.executionMetrics(execution.executionId())
    encoded = {
        shown.get(metric.accumulatorId()).get()
        for metric in map(metrics.apply, range(metrics.size()))
        if metric.name() == "rows of files encoded on the GPU"
    }
    assert encoded - {"0"} == ({f"{ROWS:,}"} if on_gpu else set()), encoded
    (file,) = folder.glob("*.parquet")
    return file


def by_pyarrow(file, condition=None):
    table = pq.read_table(file, filters=condition and [condition], page_checksum_verification=True)
    table.validate(full=True)
    return table.schema, repr(table.to_pylist())


def by_duckdb(file, condition):
    return duckdb.execute(f"select t::varchar from read_parquet(?) t where {condition}", [str(file)]).fetchall()


for codec, timestamps in ("snappy", "INT96"), ("zstd", "TIMESTAMP_MICROS"), ("none", "TIMESTAMP_MILLIS"):
    print(codec, flush=True)
    spark.conf.set("spark.sql.parquet.outputTimestampType", timestamps)
    with tempfile.TemporaryDirectory() as root:
        sparks, ours = (write(Path(root, str(on_gpu)), on_gpu, codec) for on_gpu in (False, True))
        assert pq.ParquetFile(ours).num_row_groups > 3
        for condition in None, *FILTERS:
            assert by_pyarrow(ours, condition) == by_pyarrow(sparks, condition), condition
        for condition in CONDITIONS:
            assert by_duckdb(ours, condition) == by_duckdb(sparks, condition) != [], condition

print("All cases agree")
