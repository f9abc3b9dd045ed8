package io.millrace.jobs;

import org.jspecify.annotations.Nullable;

/** Keeps stages that run side by side from calling a listener at the same time. */
record OneAtATime(RunListener listener) implements RunListener {
    @Override
    public synchronized void stageStarted(String stage, @Nullable String applicationId, @Nullable String trackingUrl) {
        listener.stageStarted(stage, applicationId, trackingUrl);
    }

    @Override
    public synchronized void progress(String stage, double fraction) {
        listener.progress(stage, fraction);
    }

    @Override
    public synchronized void warning(String message) {
        listener.warning(message);
    }
}
