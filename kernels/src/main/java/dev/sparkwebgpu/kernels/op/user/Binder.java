package dev.sparkwebgpu.kernels.op.user;

import dev.sparkwebgpu.kernels.op.user.UserKernel.Bound;
import dev.sparkwebgpu.kernels.op.user.UserKernel.Slot;
import dev.sparkwebgpu.kernels.shader.reflect.Binding;
import dev.sparkwebgpu.kernels.shader.reflect.EntryPoint;
import dev.sparkwebgpu.kernels.shader.reflect.NarrowBuiltins;
import dev.sparkwebgpu.kernels.shader.reflect.ShaderInterface;
import dev.sparkwebgpu.kernels.shader.reflect.WgslException;
import dev.sparkwebgpu.kernels.shader.reflect.WgslReflection;
import dev.sparkwebgpu.kernels.shader.reflect.WgslType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Checks one source against the binding convention. It needs no device, so it can run on the driver. */
final class Binder {
    private static final String ROW_COUNT = "row_count";
    private static final String OFFSETS = "_offsets";

    private final List<KernelColumn> inputColumns;
    private final List<KernelColumn> outputColumns;
    private final BiPredicate<String, String> sameName;
    private final List<Bound> inputs = new ArrayList<>();
    private final List<Bound> outputs = new ArrayList<>();

    Binder(List<KernelColumn> inputColumns, List<KernelColumn> outputColumns, BiPredicate<String, String> sameName) {
        this.inputColumns = inputColumns;
        this.outputColumns = outputColumns;
        this.sameName = sameName;
    }

    UserKernel bind(String wgsl) {
        ShaderInterface shader = WgslReflection.reflect(wgsl);
        NarrowBuiltins.check(wgsl);
        int line = onlyEntryPoint(shader.entryPoints()).line();
        shader.bindings().forEach(Binder::checkKind);
        List<Binding> storage = shader.bindings().stream()
                .filter(binding -> binding.kind() != Binding.Kind.UNIFORM)
                .toList();
        // Columns first, since offsets may be declared before their column.
        Map<String, Slot> columns = new HashMap<>();
        storage.stream()
                .filter(binding -> !isOffsets(binding))
                .forEach(binding -> columns.put(binding.name(), bindColumn(binding)));
        List<Slot> slots = storage.stream()
                .map(binding -> isOffsets(binding) ? bindOffsets(binding, columns) : columns.get(binding.name()))
                .toList();
        UserKernel kernel = new UserKernel(wgsl, List.copyOf(inputs), List.copyOf(outputs), slots, line);
        checkOutputs(kernel);
        return kernel;
    }

    private static EntryPoint onlyEntryPoint(List<EntryPoint> entryPoints) {
        if (entryPoints.size() != 1) {
            throw new WgslException(
                    entryPoints.isEmpty() ? 1 : entryPoints.get(1).line(),
                    "a kernel needs one @compute function, but this has " + entryPoints.size());
        }
        return entryPoints.get(0);
    }

    private static void checkKind(Binding binding) {
        if (binding.kind() == Binding.Kind.OTHER || binding.group() != 0) {
            throw fault(binding, "must be a buffer in @group(0)");
        }
        if (binding.kind() == Binding.Kind.UNIFORM
                && !(binding.name().equals(ROW_COUNT) && binding.type() == WgslType.Scalar.U32)) {
            throw fault(binding, "is a uniform, and the only one that a kernel gets is " + ROW_COUNT + ": u32");
        }
    }

    private boolean isOffsets(Binding binding) {
        return binding.kind() == Binding.Kind.READ_ONLY_STORAGE
                && binding.name().endsWith(OFFSETS)
                && find(binding, inputColumns).isEmpty();
    }

    private Slot bindColumn(Binding binding) {
        OptionalInt input = find(binding, inputColumns);
        if (binding.kind() == Binding.Kind.READ_ONLY_STORAGE) {
            int column = input.orElseThrow(
                    () -> fault(binding, "is read, so it must name an input column, one of " + names(inputColumns)));
            return new Slot(add(inputs, binding, inputColumns, column), Slot.NONE, false);
        }
        int column = find(binding, outputColumns)
                .orElseThrow(() -> fault(
                        binding, "is read_write, so it must name an output column, one of " + names(outputColumns)));
        if (outputs.stream().anyMatch(output -> output.column() == column)) {
            throw fault(binding, "names an output column that another binding has");
        }
        int output = add(outputs, binding, outputColumns, column);
        if (input.isEmpty()) {
            return new Slot(Slot.NONE, output, false);
        }
        int updated = add(inputs, binding, inputColumns, input.getAsInt());
        if (!inputs.get(updated).shape().equals(outputs.get(output).shape())) {
            throw fault(binding, "is updated in place, so it needs the same type in the input and in the output");
        }
        return new Slot(updated, output, false);
    }

    private static int add(List<Bound> bound, Binding binding, List<KernelColumn> columns, int position) {
        KernelColumn column = columns.get(position);
        bound.add(new Bound(position, column.name(), ValueShape.of(binding, column), binding.line()));
        return bound.size() - 1;
    }

    private Slot bindOffsets(Binding binding, Map<String, Slot> columns) {
        String owner = binding.name().substring(0, binding.name().length() - OFFSETS.length());
        Slot values = columns.get(owner);
        if (values == null
                || values.input() == Slot.NONE
                || !inputs.get(values.input()).shape().varies()) {
            throw fault(binding, "needs '" + owner + "' to be an input column of arrays, bound as a flat array");
        }
        if (!binding.type().equals(new WgslType.RuntimeArray(WgslType.Scalar.U32))) {
            throw fault(binding, "is " + binding.type() + ", but offsets are array<u32>");
        }
        return new Slot(values.input(), Slot.NONE, true);
    }

    private void checkOutputs(UserKernel kernel) {
        if (outputs.isEmpty()) {
            throw new WgslException(
                    kernel.line(),
                    "the kernel writes nothing: bind one of " + names(outputColumns) + " as var<storage, read_write>");
        }
        for (int position = 0; position < outputs.size(); position++) {
            Bound output = outputs.get(position);
            if (output.shape().varies() && kernel.lengthSource(position) == Slot.NONE) {
                throw new WgslException(
                        output.line(),
                        "'%s' has no length. Declare it as array<array<T, LENGTH>>, or bind an input as a flat array"
                                .formatted(output.name()));
            }
        }
    }

    private OptionalInt find(Binding binding, List<KernelColumn> columns) {
        int[] matches = IntStream.range(0, columns.size())
                .filter(column ->
                        sameName.test(binding.name(), columns.get(column).name()))
                .toArray();
        if (matches.length > 1) {
            throw fault(binding, "could be any of " + matches.length + " columns of " + names(columns));
        }
        return Arrays.stream(matches).findFirst();
    }

    private static List<String> names(List<KernelColumn> columns) {
        return columns.stream().map(KernelColumn::name).toList();
    }

    private static WgslException fault(Binding binding, String cause) {
        return new WgslException(binding.line(), "'" + binding.name() + "' " + cause);
    }
}
