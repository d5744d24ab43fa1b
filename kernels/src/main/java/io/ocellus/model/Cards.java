package io.ocellus.model;

import io.ocellus.runtime.Device;
import io.ocellus.runtime.Devices;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells a model's process which card is its own. */
final class Cards {
  private Cards() {}

  /** Where CUDA would list several, the card becomes its only one, {@code cuda:0}. */
  static void showOnly(@Nullable Device card, Map<String, String> environment) {
    if (card == null || !card.isNvidias()) {
      return;
    }
    String uuid = card.identity().uuid();
    // A lone one may be a part of a card, which CUDA calls by another kind of name.
    if (!uuid.isEmpty()
        && Devices.ofMakers().all().stream().filter(Device::isNvidias).count() > 1) {
      environment.put(
          "CUDA_VISIBLE_DEVICES",
          uuid.replaceFirst("(.{8})(.{4})(.{4})(.{4})", "GPU-$1-$2-$3-$4-"));
    }
  }
}
