package dev.tutti.transport.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.transport.ucx.Ucx.Lane;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loading UCX, and what it then offers. */
class UcxTest {
  /** Prints the survey of each library, or why there is none. */
  static final class Surveyor {
    public static void main(String[] libraries) {
      for (String library : libraries) {
        try {
          System.out.println(Ucx.survey(library));
        } catch (IOException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }

  @Test
  void aMissingOrWrongLibraryIsExplained() throws Exception {
    String remedy = "set TUTTI_UCX_LIBRARY to the path of its libucp.so.0";
    assertThat(Fork.output(Fork.java(Surveyor.class, "/nowhere/libucp.so.0", "libm.so.6")).lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("/nowhere/libucp.so.0", "No such file", remedy),
            line -> assertThat(line).contains("libm.so.6", "has no function ucp_", remedy));
  }

  @ParameterizedTest
  @EnumSource
  void theSurveyHonoursTheUsersChoicesAndASecondLibraryIsRefused(Installation ucx)
      throws Exception {
    ProcessBuilder jvm = Fork.on("tcp,posix", Fork.java(Surveyor.class, ucx.library(), "other"));
    jvm.environment().put("UCX_NET_DEVICES", "lo");
    assertThat(Fork.output(jvm).lines())
        .satisfiesExactly(
            line -> assertThat(line).matches(".*version=1\\.\\d+.*=\\[tcp/lo, posix/memory]]"),
            line -> assertThat(line).contains("cannot load other", "only one UCX"));
  }

  @ParameterizedTest
  @EnumSource
  void aChoiceThatLeavesNoLaneIsNamed(Installation ucx) throws Exception {
    assertThat(Fork.output(Fork.on("nonsense", Fork.java(Surveyor.class, ucx.library()))))
        .contains("cannot start: No such device, with UCX_TLS=nonsense");
  }

  @Test
  void versionsAreComparedAsNumbers() {
    assertThat(Libucp.isSupported("1.9.0")).isFalse();
    assertThat(Libucp.isSupported("1.13.1")).isTrue();
    assertThat(Libucp.isSupported("1.100.0")).isTrue();
  }

  @Test
  void tcpOverAnInfiniBandInterfaceIsNotRdma() {
    assertThat(new Lane("tcp", "ib0").isRdma()).isFalse();
    assertThat(new Lane("rc_mlx5", "mlx5_0:1").isRdma()).isTrue();
  }
}
