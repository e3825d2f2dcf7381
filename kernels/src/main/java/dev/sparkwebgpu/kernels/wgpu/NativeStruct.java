package dev.sparkwebgpu.kernels.wgpu;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;

/** Zeroed native memory for one C struct or array, addressed by byte offset. It lives as long as its {@link CallScope}. */
public final class NativeStruct {
    private final Memory memory;

    NativeStruct(Memory memory) {
        this.memory = memory;
    }

    public long address() {
        return Pointer.nativeValue(memory);
    }

    public NativeStruct putInt(long offset, int value) {
        memory.setInt(offset, value);
        return this;
    }

    public NativeStruct putLong(long offset, long value) {
        memory.setLong(offset, value);
        return this;
    }

    public int getInt(long offset) {
        return memory.getInt(offset);
    }

    public long getLong(long offset) {
        return memory.getLong(offset);
    }

    public String getText(long offset) {
        return StringView.text(getLong(offset), getLong(offset + Long.BYTES));
    }
}
