package io.millrace.jobs.lower;

import io.millrace.jobs.optimize.Cardinalities;
import org.jspecify.annotations.Nullable;

/**
 * What the lowering of every operator works with.
 *
 * @param cardinalities null for a template, whose one join is judged by its own samples
 */
record Tools(
        Sizing sizing,
        KeySampler sampler,
        Stages stages,
        StageRunner runner,
        @Nullable Cardinalities cardinalities) {}
