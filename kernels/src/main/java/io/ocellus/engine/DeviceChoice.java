package io.ocellus.engine;

import java.util.Locale;

/** Where pipelines run. All choices give the same bytes. */
public enum DeviceChoice {
  /** A GPU if there is one, else {@link #JAVA}. */
  AUTO,
  GPU,
  OPENCL_CPU,
  JAVA;

  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
