package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.List;

/** Reads a module's compute entry points. */
final class EntryPoints {
    /** WebGPU counts each workgroup variable against the limit in multiples of this. */
    private static final int WORKGROUP_VARIABLE_ALIGNMENT = 16;

    private EntryPoints() {}

    static List<EntryPoint> read(ModuleScope module, Definitions definitions) {
        List<EntryPoint> entryPoints = new ArrayList<>();
        for (Declaration function : module.declarations()) {
            if (!function.isFunction() || function.attributes().find("compute") == null) {
                continue;
            }
            if (entryPoints.size() == WgslReflection.MAX_ENTRY_POINTS) {
                throw new WgslException(
                        function.line(), "there are more than " + WgslReflection.MAX_ENTRY_POINTS + " entry points");
            }
            WorkgroupSize size = workgroupSize(function, definitions);
            List<Declaration> used = module.reachableFrom(function);
            requireDefaults(used);
            entryPoints.add(new EntryPoint(function.name(), size, workgroupMemory(used, definitions), function.line()));
        }
        return entryPoints;
    }

    private static WorkgroupSize workgroupSize(Declaration function, Definitions definitions) {
        Attributes.Attribute attribute = function.attributes().find("workgroup_size");
        if (attribute == null) {
            throw new WgslException(function.line(), "entry point '" + function.name() + "' has no @workgroup_size");
        }
        List<Expression> arguments = attribute.arguments();
        int[] axes = {1, 1, 1};
        if (arguments.isEmpty() || arguments.size() > axes.length) {
            throw new WgslException(
                    attribute.line(), "@workgroup_size takes 1 to 3 arguments, not " + arguments.size());
        }
        for (int axis = 0; axis < arguments.size(); axis++) {
            axes[axis] = definitions.integer(arguments.get(axis), "a workgroup size", 1);
        }
        return new WorkgroupSize(axes[0], axes[1], axes[2]);
    }

    private static void requireDefaults(List<Declaration> used) {
        for (Declaration declaration : used) {
            if (declaration.body() instanceof Declaration.Value value && value.initializer() == null) {
                throw Definitions.missingDefault(declaration);
            }
        }
    }

    private static long workgroupMemory(List<Declaration> used, Definitions definitions) {
        long bytes = 0;
        for (Declaration declaration : used) {
            if (declaration.body() instanceof Declaration.Variable variable
                    && variable.addressSpace().equals("workgroup")) {
                WgslType type = definitions.variableType(declaration, variable);
                Layout.requireFixedSize(type, "workgroup variable '" + declaration.name() + "'", declaration.line());
                bytes += Layout.roundUp(WORKGROUP_VARIABLE_ALIGNMENT, Layout.stride(type));
            }
        }
        return bytes;
    }
}
