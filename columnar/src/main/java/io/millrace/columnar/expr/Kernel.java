package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;

/** The work of one call on one batch. A kernel serves one call, so it may keep state such as a compiled pattern. */
@FunctionalInterface
interface Kernel {
    Column apply(Operands in);
}
