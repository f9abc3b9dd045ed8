package io.millrace.skewjoin;

/** A share of an input's rows, from 0 to 1, with its confidence bounds. */
public record Share(double estimate, double atLeast, double atMost) {}
