/** Internal: turns Catalyst plans into GPU stages, and runs them. */
package dev.sparkwebgpu.planner;
