/**
 * Internal: code shared by the functions that take a whole table, from checking their arguments to their plan nodes.
 */
package dev.sparkwebgpu.functions.table;
