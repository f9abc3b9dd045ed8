package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

/** How a process ended, and what it printed. */
record Outcome(int status, String out, String err) {
    Outcome succeeded() {
        assertThat(status).as(err).isZero();
        return this;
    }
}
