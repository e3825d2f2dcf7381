package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.kernels.device.AdapterInfo;
import dev.sparkwebgpu.kernels.device.Capability;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.runtime.join.TableMaker;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Set;

/**
 * What an executor tells the driver about the device that it has opened.
 *
 * @param tableBytes the most that the tables of one stage's joins may take, by the device's limits and default budget
 */
public record DeviceReport(String name, AdapterInfo.Kind kind, Set<Capability> capabilities, long tableBytes)
        implements Serializable {
    /** The report that planning goes by when there is none. */
    static final DeviceReport ASSUMED = new DeviceReport(
            "a GPU", AdapterInfo.Kind.DISCRETE, Set.of(Capability.values()), DeviceProgram.ADDRESSABLE_BYTES / 2);

    /** Puts the reports of the devices that can do least first. */
    static final Comparator<DeviceReport> BY_ABILITY = Comparator.comparing(
                    (DeviceReport report) -> report.capabilities.contains(Capability.INT64))
            .thenComparing(DeviceReport::kind, Comparator.reverseOrder())
            .thenComparingLong(DeviceReport::tableBytes);

    public static DeviceReport of(GpuDevice device) {
        return new DeviceReport(
                device.info().name(), device.info().kind(), device.capabilities(), TableMaker.mostBytes(device));
    }

    /** The share of an operator's price that this device saves. */
    double saved() {
        return kind == AdapterInfo.Kind.INTEGRATED ? Prices.SAVED_IF_INTEGRATED : Prices.SAVED;
    }
}
