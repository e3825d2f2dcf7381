package dev.sparkwebgpu.planner.place;

import java.util.Optional;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * A Spark operator, or a part of an operator that was split.
 *
 * @param obstacle why the piece stays with Spark
 */
record Piece(SparkPlan operator, Optional<String> obstacle) {}
