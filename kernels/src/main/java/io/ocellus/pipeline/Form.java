package io.ocellus.pipeline;

/** Whether an operator or a reader takes masks. The builder converts inputs to suit. */
public enum Form {
  PIXELS,
  MASK,
  EITHER
}
