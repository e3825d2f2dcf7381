"""Finds the Spark that PySpark would start, and the plugin's jar for it."""

from __future__ import annotations

import importlib.util
import os
from pathlib import Path

JARS = Path(__file__).parent / "jars"


def spark_home() -> Path | None:
    """As in PySpark, SPARK_HOME comes before the installed package."""
    if os.environ.get("SPARK_HOME"):
        return Path(os.environ["SPARK_HOME"])
    pyspark = importlib.util.find_spec("pyspark")
    return Path(pyspark.origin).parent if pyspark and pyspark.origin else None


def jar() -> Path:
    """The jar for the installed Spark: that for Scala 2.12 under Spark 3.5, and otherwise that for Scala 2.13."""
    home = spark_home()
    scala = "2.12" if home and any(home.glob("jars/spark-sql_2.12-*.jar")) else "2.13"
    return next(JARS.glob(f"spark-webgpu_{scala}-*.jar"))
