package io.ocellus.engine;

/** The device that the settings insist on is not there. */
public final class NoDeviceException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  NoDeviceException(String message) {
    super(message);
  }
}
