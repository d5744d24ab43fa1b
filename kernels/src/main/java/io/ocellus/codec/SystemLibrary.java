package io.ocellus.codec;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import io.ocellus.image.ImageException;

/** Links a class's native methods to a library that the system may have. */
public final class SystemLibrary {
  private SystemLibrary() {}

  /** Says whether one of these versions of its interface is installed. */
  public static boolean link(Class<?> natives, String name, int... versions) {
    for (int version : versions) {
      try {
        Native.register(
            natives, Platform.isLinux() ? "lib%s.so.%d".formatted(name, version) : name);
        return true;
      } catch (LinkageError e) {
        // The next may be there.
      }
    }
    return false;
  }

  public static ImageException missing(String what, String library, String debianPackage) {
    return new ImageException(
        "%s needs the system's %s (%s on Debian), which is not installed"
            .formatted(what, library, debianPackage));
  }
}
