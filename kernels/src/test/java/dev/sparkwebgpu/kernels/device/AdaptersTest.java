package dev.sparkwebgpu.kernels.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.TestDevices;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class AdaptersTest {
    private static final AdapterInfo SOFTWARE = adapter(0, "llvmpipe", AdapterInfo.Kind.SOFTWARE);
    private static final AdapterInfo INTEGRATED = adapter(1, "Intel Iris Xe", AdapterInfo.Kind.INTEGRATED);
    private static final AdapterInfo DISCRETE = adapter(2, "NVIDIA GeForce RTX 4090", AdapterInfo.Kind.DISCRETE);
    private static final List<AdapterInfo> ALL = List.of(SOFTWARE, INTEGRATED, DISCRETE);

    private static AdapterInfo adapter(int index, String name, AdapterInfo.Kind kind) {
        return new AdapterInfo(index, name, kind, "Vulkan", "1", true);
    }

    private static String refusal(String setting, List<AdapterInfo> adapters) {
        return assertThrows(NoDeviceException.class, () -> Adapters.choose(setting, adapters))
                .getMessage();
    }

    @Test
    void autoTakesTheBestHardwareAndNeverSoftware() {
        assertEquals(DISCRETE, Adapters.choose("auto", ALL));
        assertEquals(INTEGRATED, Adapters.choose("auto", List.of(SOFTWARE, INTEGRATED)));
        assertTrue(refusal("auto", List.of(SOFTWARE)).startsWith("there is no hardware GPU"));
    }

    @Test
    void anAdapterIsNamedByKindIndexOrName() {
        assertEquals(SOFTWARE, Adapters.choose("Software", ALL));
        assertEquals(INTEGRATED, Adapters.choose("1", ALL));
        assertEquals(INTEGRATED, Adapters.choose("iris", ALL));
        assertEquals(DISCRETE, Adapters.choose("4090", ALL));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void vulkanTellsTheSizeOfAnAdaptersMemory() {
        assertTrue(VulkanMemory.of(TestDevices.shared().info()).orElseThrow() >= 256 << 20);
        assertEquals(OptionalLong.empty(), VulkanMemory.of(adapter(0, "no such card", AdapterInfo.Kind.DISCRETE)));
    }

    @Test
    void anAddressCountsTheBestGpusOnce() {
        AdapterInfo second = adapter(3, "AMD Radeon RX 7900", AdapterInfo.Kind.DISCRETE);
        AdapterInfo twin = new AdapterInfo(4, DISCRETE.name(), DISCRETE.kind(), "Direct3D 12", "1", true);
        List<AdapterInfo> gpus = Adapters.gpus("auto", List.of(SOFTWARE, INTEGRATED, DISCRETE, second, twin));
        assertEquals(
                List.of(DISCRETE, second, DISCRETE, second),
                GpuAddress.all(gpus.size(), 2).stream()
                        .map(address -> address.pickFrom(gpus))
                        .toList());
        assertEquals(
                List.of(1, 4, 1),
                Stream.of("1", "0:3/4", "GPU-5d1f")
                        .map(text -> new GpuAddress(text).shares())
                        .toList());
        assertEquals(DISCRETE, new GpuAddress("7").pickFrom(List.of(DISCRETE)));
        assertTrue(assertThrows(NoDeviceException.class, () -> new GpuAddress("2").pickFrom(gpus))
                .getMessage()
                .startsWith("Spark assigned the gpu '2', which is not a number from 0 to 1"));
    }

    @Test
    void aRefusalNamesTheSettingAndWhatWasFound() {
        assertTrue(refusal("4", ALL).contains("spark.webgpu.adapter=4; found [llvmpipe"));
        assertTrue(refusal("auto", List.of()).contains("install the GPU's driver"));
    }

    @Test
    void ofTwoBackendsThatWith64BitIntegersIsTaken() {
        AdapterInfo direct3d = new AdapterInfo(0, DISCRETE.name(), DISCRETE.kind(), "Direct3D 12", "1", false);

        assertEquals(List.of(DISCRETE), Adapters.gpus("auto", List.of(direct3d, INTEGRATED, DISCRETE)));
        assertEquals(DISCRETE, Adapters.choose(DISCRETE.name(), List.of(direct3d, INTEGRATED, DISCRETE)));
        assertEquals(direct3d, Adapters.choose("auto", List.of(direct3d, INTEGRATED)));
    }

    @Test
    void anIntegratedGpusBudgetFollowsWhatTheHeapLeaves() {
        assertEquals(3L << 30, DefaultBudget.shared(16L << 30, 4L << 30));
        assertEquals(256L << 20, DefaultBudget.shared(4L << 30, 4L << 30));
        assertEquals(4L << 30, DefaultBudget.shared(128L << 30, 4L << 30));
    }
}
