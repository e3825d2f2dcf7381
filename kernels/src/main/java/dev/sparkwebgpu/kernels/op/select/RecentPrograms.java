package dev.sparkwebgpu.kernels.op.select;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cache of the programs of recent plans. Without it, each task would spend milliseconds writing its stage's WGSL. */
final class RecentPrograms {
    private static final int CAPACITY = 256;
    // A larger program, such as one with a Bloom filter among its literals, should not outlive its tasks.
    private static final long MOST_BYTES = 128 << 10;

    private static final Map<Key, Slot> SLOTS = new LinkedHashMap<>(16, 0.75f, true);

    private RecentPrograms() {}

    /** Hashing a large plan takes long, so that is done once and outside the lock. */
    private record Key(int hash, SelectPlan plan) {
        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && hash == key.hash && plan.equals(key.plan);
        }
    }

    /** Tasks that start together wait here while the first one builds the program. */
    private static final class Slot {
        private @Nullable SelectProgram program;

        synchronized SelectProgram get(SelectPlan plan) {
            program = program == null ? new SelectProgram(plan) : program;
            return program;
        }
    }

    static SelectProgram get(SelectPlan plan) {
        Key key = new Key(plan.hashCode(), plan);
        SelectProgram program = slotOf(key).get(plan);
        long wgslBytes = program.kernels().stream()
                .mapToLong(kernel -> kernel.wgsl().length())
                .sum();
        if (program.constantBytes() + wgslBytes > MOST_BYTES) {
            forget(key);
        }
        return program;
    }

    private static synchronized Slot slotOf(Key key) {
        Slot slot = SLOTS.computeIfAbsent(key, absent -> new Slot());
        if (SLOTS.size() > CAPACITY) {
            forget(SLOTS.keySet().iterator().next());
        }
        return slot;
    }

    private static synchronized void forget(Key key) {
        SLOTS.remove(key);
    }
}
