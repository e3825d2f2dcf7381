package dev.sparkwebgpu.kernels.op.user;

import dev.sparkwebgpu.kernels.column.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column that a user's kernel may bind.
 *
 * @param typeName for messages
 * @param type null if the device has no such type
 */
public record KernelColumn(
        String name, String typeName, @Nullable ColumnType type) {}
