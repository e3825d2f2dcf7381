"""Switches the plugin on in a session's builder."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from spark_webgpu.installation import jar

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

PLUGIN = "dev.sparkwebgpu.WebGpuPlugin"


def enable(builder: SparkSession.Builder) -> SparkSession.Builder:
    """Adds the plugin and its jar to a builder, and returns that builder.

    Other jars and plugins stay, whether they come from the builder, from spark-submit or from spark-defaults.conf.
    """
    for key, ours in _additions().items():
        builder.config(key, ",".join([*_others(builder._options.get(key), ours), ours]))
    create = builder.getOrCreate

    def create_with_plugin() -> SparkSession:
        _prepare(builder)
        return create()

    builder.getOrCreate = create_with_plugin  # type: ignore[method-assign]
    return builder


def _additions() -> dict[str, str]:
    return {"spark.jars": jar().as_uri(), "spark.plugins": PLUGIN}


def _others(listed: str | None, ours: str) -> list[str]:
    return [entry for entry in map(str.strip, (listed or "").split(",")) if entry not in ("", ours)]


def _prepare(builder: SparkSession.Builder) -> None:
    """A builder's lists replace those that the JVM was started with, and only the JVM can tell what those are."""
    from pyspark import SparkConf, SparkContext

    if "spark.remote" in builder._options or "SPARK_REMOTE" in os.environ:
        raise RuntimeError("Over Spark Connect, give the plugin's jar and spark.plugins to the server instead.")
    running = SparkContext._active_spark_context
    if running is not None and PLUGIN not in running.getConf().get("spark.plugins", ""):
        raise RuntimeError("Spark is running already, without spark-webgpu. Call spark.stop() first.")
    additions = _additions()
    own = {key: _others(builder._options.pop(key, None), ours) for key, ours in additions.items()}
    builder._options.update({key: ",".join(entries) for key, entries in own.items() if entries})
    if running is not None:
        return
    SparkContext._ensure_initialized(conf=SparkConf().setAll(list(builder._options.items())))
    for key, ours in additions.items():
        builder.config(key, ",".join([*(own[key] or _others(SparkConf().get(key), ours)), ours]))
    # The JVM has started, so spark.jars reaches only the executors.
    jvm: Any = SparkContext._jvm
    jvm.Thread.currentThread().getContextClassLoader().addURL(jvm.java.net.URL(additions["spark.jars"]))
