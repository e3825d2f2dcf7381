package dev.sparkwebgpu.planner.translate;

import org.apache.spark.sql.types.DataType;

/** What a call of {@code to_json} writes, and how. The optimizer may rename the fields of the operand, so those of this type count. */
record JsonWrite(DataType type, scala.collection.immutable.Map<String, String> options, String zone) {}
