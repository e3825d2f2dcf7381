/** Internal: what the functions that take a whole table share, from their arguments to their place in the plan. */
package dev.sparkwebgpu.functions.table;
