package io.millrace.core;

/** The stable name of a failure. Scripts may match on it, so a code is never renamed. */
public enum ErrorCode {
    INVALID_OPTION(Kind.USAGE),
    INVALID_PROFILE(Kind.USAGE),
    SYNTAX_ERROR(Kind.USAGE),
    UNKNOWN_TABLE(Kind.USAGE),
    UNKNOWN_COLUMN(Kind.USAGE),
    AMBIGUOUS_COLUMN(Kind.USAGE),
    UNKNOWN_FUNCTION(Kind.USAGE),
    TYPE_MISMATCH(Kind.USAGE),
    UNSUPPORTED(Kind.USAGE),
    PATH_NOT_FOUND(Kind.USAGE),
    OUTPUT_EXISTS(Kind.USAGE),
    UNSAFE_OUTPUT(Kind.USAGE),
    RUN_ID_REUSED(Kind.USAGE),
    UNKNOWN_RUN(Kind.USAGE),

    CORRUPT_FILE(Kind.DATA),
    UNSUPPORTED_FILE(Kind.DATA),
    SCHEMA_MISMATCH(Kind.DATA),
    MALFORMED_RECORD(Kind.DATA),
    AMBIGUOUS_INPUT(Kind.DATA),
    /** The run starts again with scanned bounds, so users never see this. */
    SPLIT_MISGUESSED(Kind.DATA),
    /** The run starts again with types inferred from all the input, unless that is too large. */
    TYPE_MISGUESSED(Kind.DATA),
    ARITHMETIC_OVERFLOW(Kind.DATA),
    DIVIDE_BY_ZERO(Kind.DATA),
    INVALID_CAST(Kind.DATA),
    INVALID_ARGUMENT(Kind.DATA),
    TOO_MANY_ROWS(Kind.DATA),

    OUTPUT_BUSY(Kind.RESOURCES),
    WRITE_CONFLICT(Kind.RESOURCES),
    OUT_OF_MEMORY(Kind.RESOURCES),
    IO_ERROR(Kind.RESOURCES),
    JOB_FAILED(Kind.RESOURCES),
    INTERRUPTED(Kind.RESOURCES),

    INTERNAL_ERROR(Kind.BUG);

    /** Who has to act: the caller, the data's owner, the cluster's owner, or we. */
    public enum Kind {
        USAGE,
        DATA,
        RESOURCES,
        BUG
    }

    private final Kind kind;

    ErrorCode(Kind kind) {
        this.kind = kind;
    }

    /** Whose fault it is, which settles the command's exit status. */
    public Kind kind() {
        return kind;
    }
}
