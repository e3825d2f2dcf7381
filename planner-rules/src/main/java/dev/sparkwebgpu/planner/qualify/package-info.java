/** Estimates from Spark's events what a job that ran without the GPU would gain. */
package dev.sparkwebgpu.planner.qualify;
