/** Internal: turns Catalyst plans into GPU stages. */
package dev.sparkwebgpu.planner;
