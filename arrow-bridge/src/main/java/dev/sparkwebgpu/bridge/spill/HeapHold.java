package dev.sparkwebgpu.bridge.spill;

/** One holder's reservation of a task's heap memory. A reservation starts at zero bytes. */
public interface HeapHold {
    /**
     * Sets the reservation's size. Returns false, and changes nothing, if that much is not available. Shrinking always
     * succeeds.
     */
    boolean resize(long bytes);
}
