package io.ocellus.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest {
  private static final List<Addresses.Identity> DEVICES =
      List.of(
          new Addresses.Identity("cc".repeat(16), "0001:03:00.0"),
          new Addresses.Identity("aa".repeat(16), "0000:3b:00.0"),
          new Addresses.Identity("bb".repeat(16), "0000:af:00.0"));

  @ParameterizedTest
  @CsvSource({
    "0, '', 1",
    "1, '', 2",
    "2, '', 0",
    "3, '', -1",
    "5, '7,2,5', 2",
    "0, '7,2,5', -1",
    "0, 'GPU-aa,GPU-bb', -1",
    "GPU-bbbbbbbb-bbbb-bbbb-bbbb-bbbbbbbbbbbb, '', 2",
    "GPU-dddddddd-bbbb-bbbb-bbbb-bbbbbbbbbbbb, '', -1",
    "00000000:3B:00.0, '', 1",
    "0001:03:00.0, '', 0"
  })
  void anAddressFindsItsDeviceInAnyOrder(String address, String visible, int position) {
    assertThat(Addresses.find(address, DEVICES, visible).orElse(-1)).isEqualTo(position);
  }

  @Test
  void aLoneDeviceHasEveryAddress() {
    assertThat(Addresses.find("3", DEVICES.subList(0, 1), "")).hasValue(0);
  }
}
