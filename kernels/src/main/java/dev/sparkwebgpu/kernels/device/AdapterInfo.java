package dev.sparkwebgpu.kernels.device;

import java.util.Locale;

/**
 * A GPU, or a software stand-in for one.
 *
 * @param index the position among this machine's adapters
 */
public record AdapterInfo(int index, String name, Kind kind, String backend, String driver, boolean offersInt64) {
    /** From the most to the least preferred. */
    public enum Kind {
        DISCRETE,
        INTEGRATED,
        OTHER,
        SOFTWARE
    }

    AdapterInfo asIntegrated() {
        return new AdapterInfo(index, name, Kind.INTEGRATED, backend, driver, offersInt64);
    }

    public boolean software() {
        return kind == Kind.SOFTWARE;
    }

    @Override
    public String toString() {
        return "%s (adapter %d, %s, %s, driver %s)"
                .formatted(name, index, kind.name().toLowerCase(Locale.ROOT), backend, driver);
    }
}
