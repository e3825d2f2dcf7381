package dev.sparkwebgpu.runtime.shuffle;

import dev.sparkwebgpu.runtime.task.ShuffleBlock;

/** Marks the plan node whose shuffle carries {@link ShuffleBlock}s, so that a stage can read them without unpacking. */
public interface BatchExchange {}
