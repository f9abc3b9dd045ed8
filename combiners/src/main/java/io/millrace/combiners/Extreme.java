package io.millrace.combiners;

import io.millrace.columnar.type.DataType;

/** Which end of the order a fold keeps. */
enum Extreme {
    MIN,
    MAX;

    /** Exclusive or with this reverses the order of integers for {@link #MAX}, so one loop finds either extreme. */
    long flip() {
        return this == MIN ? 0 : -1;
    }

    ExtremeAccumulator accumulator(DataType type) {
        if (type.isBytes()) {
            return new BytesExtreme(this);
        }
        return type.isWide() ? new WideExtreme(this) : new LongExtreme(this, type);
    }
}
