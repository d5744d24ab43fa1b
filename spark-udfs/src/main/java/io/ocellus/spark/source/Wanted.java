package io.ocellus.spark.source;

/** What a query needs read. */
record Wanted(boolean content, boolean sidecars) {}
