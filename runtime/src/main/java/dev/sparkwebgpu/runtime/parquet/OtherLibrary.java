package dev.sparkwebgpu.runtime.parquet;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.MethodUtils;

/** Calls the classes of table formats, which are not on the plugin's class path when it is built. */
final class OtherLibrary {
    private OtherLibrary() {}

    static boolean has(Class<?> type, String method, Class<?>... parameters) {
        return MethodUtils.getMatchingMethod(type, method, parameters) != null;
    }

    static Object call(Object target, String method, Object... arguments) {
        try {
            // Forced access misses an interface's default methods in the version of this library that Spark 3.5 has.
            boolean isHidden =
                    MethodUtils.getMatchingAccessibleMethod(target.getClass(), method, ClassUtils.toClass(arguments))
                            == null;
            return MethodUtils.invokeMethod(target, isHidden, method, arguments);
        } catch (InvocationTargetException failure) {
            return ExceptionUtils.rethrow(failure.getCause());
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** An object of a library's interface that answers as {@code original} does, except for one method. */
    static Object with(Object original, String type, String method, Object answer) {
        ClassLoader loader = original.getClass().getClassLoader();
        return Proxy.newProxyInstance(loader, new Class<?>[] {classOf(original, type)}, (proxy, called, arguments) -> {
            if (called.getName().equals(method)) {
                return answer;
            }
            // Such a method returns the object itself.
            return called.getName().startsWith("as") && called.isDefault()
                    ? InvocationHandler.invokeDefault(proxy, called, arguments)
                    : called.invoke(original, arguments);
        });
    }

    /** A class of the library that an object belongs to. */
    static Class<?> classOf(Object neighbour, String name) {
        try {
            return Class.forName(name, true, neighbour.getClass().getClassLoader());
        } catch (ClassNotFoundException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
