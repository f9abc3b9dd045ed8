package io.millrace.tuning.sort;

/** A record that is too large for the store, read where the mapper serialised it. */
final class SingleRecord extends SortedRecords {
    private final int partition;
    private boolean pending;

    SingleRecord(RecordBatch<?, ?> batch, int record) {
        partition = batch.partition(record);
        keyBytes = batch.bytes();
        keyStart = batch.start(record);
        valueBytes = keyBytes;
        valueStart = batch.valueStart(record);
        keyLength = valueStart - keyStart;
        valueLength = batch.start(record + 1) - valueStart;
    }

    @Override
    boolean open(int wanted) {
        pending = wanted == partition;
        return pending;
    }

    @Override
    boolean next() {
        boolean found = pending;
        pending = false;
        return found;
    }
}
