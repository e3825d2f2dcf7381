/** One rule for each kind of Spark operator that a stage can hold. {@code OperatorRules} lists them. */
package dev.sparkwebgpu.planner.operator;
