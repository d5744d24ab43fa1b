package io.ocellus.runtime;

/**
 * OpenCL C text and its build options: the key of the program cache.
 *
 * @param name what to call the program in an error
 */
public record ProgramSource(String name, String text, String options) {
  public ProgramSource define(String macro, Object value) {
    return new ProgramSource(name, text, options + " -D " + macro + "=" + value);
  }

  @Override
  public String toString() {
    return name + options;
  }
}
