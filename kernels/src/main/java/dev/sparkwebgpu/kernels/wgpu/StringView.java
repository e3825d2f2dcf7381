package dev.sparkwebgpu.kernels.wgpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Pointer;
import com.sun.jna.Structure;

/** Text that wgpu passes to a callback, valid until the callback returns. */
@Structure.FieldOrder({"data", "length"})
public final class StringView extends Structure implements Structure.ByValue {
    public long data;
    public long length;

    String text() {
        return text(data, length);
    }

    static String text(long data, long length) {
        return data == 0 || length <= 0 ? "" : new String(new Pointer(data).getByteArray(0, (int) length), UTF_8);
    }
}
