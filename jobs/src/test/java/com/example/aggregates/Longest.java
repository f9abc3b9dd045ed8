package com.example.aggregates;

import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateFunction;
import io.millrace.combiners.Tuple;
import java.util.Comparator;
import java.util.List;

/** A function from outside Millrace's packages, with a field that may be of the user's own class too. */
public record Longest(Object ties) implements AggregateFunction {
    /** Which of two equally long strings wins. */
    public enum Ties {
        LEAST,
        GREATEST
    }

    @Override
    public String name() {
        return "longest";
    }

    @Override
    public DataType resultType(List<DataType> argumentTypes) {
        return DataType.STRING;
    }

    @Override
    public Tuple merge(Tuple left, Tuple right) {
        Comparator<String> order = Comparator.comparingInt(String::length)
                .thenComparing(
                        ties.equals(Ties.LEAST)
                                ? Comparator.<String>reverseOrder()
                                : Comparator.<String>naturalOrder());
        return order.compare(left.get(0, String.class), right.get(0, String.class)) >= 0 ? left : right;
    }
}
