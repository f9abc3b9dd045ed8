package io.millrace.core;

/** A choice that Millrace made for a run, with its reason. */
public record Decision(String setting, String value, String reason) {}
