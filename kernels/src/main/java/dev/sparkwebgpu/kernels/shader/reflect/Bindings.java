package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Reads the resources that a module declares. */
final class Bindings {
    private static final Comparator<Binding> BY_SLOT =
            Comparator.comparingInt(Binding::group).thenComparingInt(Binding::binding);

    private Bindings() {}

    static List<Binding> read(ModuleScope module, Definitions definitions) {
        List<Binding> bindings = new ArrayList<>();
        for (Declaration declaration : module.declarations()) {
            if (declaration.body() instanceof Declaration.Variable variable && isResource(declaration, variable)) {
                bindings.add(binding(declaration, variable, definitions));
            }
        }
        bindings.sort(BY_SLOT);
        for (int i = 1; i < bindings.size(); i++) {
            checkDistinct(bindings.get(i - 1), bindings.get(i));
        }
        return bindings;
    }

    private static boolean isResource(Declaration declaration, Declaration.Variable variable) {
        return switch (variable.addressSpace()) {
            case "", "uniform", "storage" -> true;
            case "private", "workgroup" -> false;
            case "push_constant" -> throw fault(declaration, "is a push constant; use a uniform buffer instead");
            default -> throw fault(declaration, "cannot be in the address space '" + variable.addressSpace() + "'");
        };
    }

    private static Binding binding(Declaration declaration, Declaration.Variable variable, Definitions definitions) {
        WgslType type = definitions.variableType(declaration, variable);
        Binding.Kind kind = kind(declaration, variable, type);
        int group = slot(declaration, "group", definitions);
        int binding = slot(declaration, "binding", definitions);
        return new Binding(group, binding, declaration.name(), kind, type, type.size(), declaration.line());
    }

    private static Binding.Kind kind(Declaration declaration, Declaration.Variable variable, WgslType type) {
        if (type instanceof WgslType.Opaque) {
            return Binding.Kind.OTHER;
        }
        if (variable.addressSpace().isEmpty()) {
            throw fault(declaration, "needs an address space, as in var<storage> or var<private>");
        }
        if (variable.addressSpace().equals("uniform")) {
            Layout.requireFixedSize(type, "uniform '" + declaration.name() + "'", declaration.line());
            return Binding.Kind.UNIFORM;
        }
        return switch (variable.accessMode()) {
            case "", "read" -> Binding.Kind.READ_ONLY_STORAGE;
            case "read_write" -> Binding.Kind.STORAGE;
            default -> throw fault(declaration, "must be read or read_write, not " + variable.accessMode());
        };
    }

    private static int slot(Declaration declaration, String name, Definitions definitions) {
        Attributes.Attribute attribute = declaration.attributes().find(name);
        if (attribute == null) {
            throw fault(declaration, "has no @" + name);
        }
        return definitions.integer(attribute.onlyArgument(), "@" + name, 0);
    }

    /** WGSL lets two entry points use one slot differently, but a kernel's layout is made from all the bindings. */
    private static void checkDistinct(Binding earlier, Binding later) {
        if (BY_SLOT.compare(earlier, later) == 0) {
            throw new WgslException(
                    later.line(),
                    "'" + later.name() + "' has @group(" + later.group() + ") @binding(" + later.binding() + "), as '"
                            + earlier.name() + "' on line " + earlier.line() + " does");
        }
    }

    private static WgslException fault(Declaration declaration, String cause) {
        return new WgslException(declaration.line(), "'" + declaration.name() + "' " + cause);
    }
}
