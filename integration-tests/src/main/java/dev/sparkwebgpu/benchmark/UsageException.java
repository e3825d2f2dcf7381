package dev.sparkwebgpu.benchmark;

/** A mistake on the command line. The user sees the message, and no stack trace. */
final class UsageException extends RuntimeException {
    UsageException(String message) {
        super(message);
    }
}
