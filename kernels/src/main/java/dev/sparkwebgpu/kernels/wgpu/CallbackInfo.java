package dev.sparkwebgpu.kernels.wgpu;

import com.sun.jna.Structure;

/** The by-value struct that names the callback of an asynchronous call. */
@Structure.FieldOrder({"nextInChain", "mode", "callback", "request", "unused"})
public final class CallbackInfo extends Structure implements Structure.ByValue {
    static final int ALLOW_SPONTANEOUS = 3;

    public long nextInChain;
    public int mode = ALLOW_SPONTANEOUS;
    public long callback;
    public long request;
    public long unused;
}
