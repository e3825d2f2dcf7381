package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EngineTest {
    @Test
    void readsSettings() {
        assertEquals(new Engine("other", Map.of("a", "b=c", "d", "e:f")), Engine.parse("other:a=b=c,d=e:f"));
        assertEquals(new Engine("other", Map.of()), Engine.parse("other"));
        assertEquals(Engine.SPARK, Engine.parse("spark"));
    }

    @Test
    void defaultsFollowTheLoadedPlugins() {
        assertEquals(List.of(Engine.SPARK), Engine.choose(List.of(), ""));
        assertEquals(List.of(Engine.SPARK, Engine.WEBGPU), Engine.choose(List.of(), Engine.PLUGIN_CLASS));
    }

    @Test
    void refusesNamesThatWouldMislead() {
        assertThrows(UsageException.class, () -> Engine.choose(List.of(), "com.example.OtherPlugin"));
        assertThrows(UsageException.class, () -> Engine.choose(List.of(Engine.WEBGPU), ""));
        assertThrows(UsageException.class, () -> Engine.choose(List.of(Engine.SPARK, Engine.SPARK), ""));
    }
}
