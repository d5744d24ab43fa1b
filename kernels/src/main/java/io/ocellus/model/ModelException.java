package io.ocellus.model;

/** A model's failure. It fails the query, and is never a bad row. */
public final class ModelException extends RuntimeException {
  public ModelException(String model, String what) {
    super("the model '%s' %s".formatted(model, what));
  }
}
