package dev.tutti.bench.ft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;

/** NPB's problem classes: a grid of complex numbers, and a number of time steps. */
enum Problem {
  S(64, 64, 64, 6),
  W(128, 128, 32, 6),
  A(256, 256, 128, 6),
  B(512, 256, 256, 20),
  C(512, 512, 512, 20),
  D(2048, 1024, 1024, 25);

  final int nx;
  final int ny;
  final int nz;
  final int steps;

  Problem(int nx, int ny, int nz, int steps) {
    this.nx = nx;
    this.ny = ny;
    this.nz = nz;
    this.steps = steps;
  }

  /** Class D has one more than an int can count. */
  long points() {
    return (long) nx * ny * nz;
  }

  /** The grid as NPB prints it. */
  String size() {
    return String.format(Locale.ROOT, "%4dx%4dx%4d", nx, ny, nz);
  }

  /** The floating-point operations that NPB credits a run with, whatever its FFT really takes. */
  double operations() {
    double log = Math.log((double) points());
    return (double) points() * (14.8157 + 7.19641 * log + (5.23518 + 7.21113 * log) * steps);
  }

  /** The right checksum of each step. */
  List<Checksum> references() {
    try (InputStream in = requireNonNull(Problem.class.getResourceAsStream("checksums.txt"))) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> line.split(" ", -1))
          .filter(words -> words[0].equals(name()))
          .map(words -> new Checksum(Double.parseDouble(words[1]), Double.parseDouble(words[2])))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
