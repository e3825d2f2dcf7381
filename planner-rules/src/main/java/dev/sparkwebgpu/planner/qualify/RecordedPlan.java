package dev.sparkwebgpu.planner.qualify;

import java.util.Map;
import org.apache.spark.sql.execution.SparkPlanInfo;

/**
 * A plan as Spark's events show it.
 *
 * @param description the text of the whole plan
 * @param verdicts those of the planner, by each operator's text. An event log has none
 */
public record RecordedPlan(SparkPlanInfo root, String description, Map<String, Verdict> verdicts) {}
