package dev.tutti.arithmetic;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * A reduction that is one vector instruction for each operand.
 *
 * <p>The JIT emits that instruction only if it sees the species and the operation as constants. So
 * each reduction gets its own copy of {@link LanewiseTemplate}, a hidden class with this record as
 * its class data. A copy also has its own profile, which no other type or operator can spoil.
 *
 * @param logical whether operands are first made 0 or 1
 * @param floating whether NaNs in the result must be made canonical
 * @param scalar the kernel for what is left after the last whole vector
 */
record Lanewise(
    VectorSpecies<?> species,
    VectorOperators.Binary operation,
    boolean logical,
    boolean floating,
    Kernel scalar) {

  static Kernel kernel(Element element, Operator operator, Kernel scalar) {
    boolean logical =
        operator == Operator.LAND || operator == Operator.LOR || operator == Operator.LXOR;
    var operation = operation(operator, element.isSigned());
    return new Lanewise(species(element), operation, logical, element.isFloating(), scalar)
        .copyTemplate();
  }

  private Kernel copyTemplate() {
    String file = LanewiseTemplate.class.getSimpleName() + ".class";
    try (InputStream template = Lanewise.class.getResourceAsStream(file)) {
      byte[] code = requireNonNull(template, file).readAllBytes();
      Class<?> copy =
          MethodHandles.lookup().defineHiddenClassWithClassData(code, this, true).lookupClass();
      return copy.asSubclass(Kernel.class).getDeclaredConstructor().newInstance();
    } catch (IOException | ReflectiveOperationException e) {
      throw new LinkageError("cannot load the kernel for " + operation + " on " + species, e);
    }
  }

  private static VectorSpecies<?> species(Element element) {
    if (element.isFloating()) {
      return element.format() == Format.DOUBLE ? Lanes.DOUBLES : Lanes.FLOATS;
    }
    return switch (element.width()) {
      case Long.BYTES -> Lanes.LONGS;
      case Integer.BYTES -> Lanes.INTS;
      case Short.BYTES -> Lanes.LONGS.withLanes(short.class);
      default -> Lanes.LONGS.withLanes(byte.class);
    };
  }

  private static VectorOperators.Binary operation(Operator operator, boolean signed) {
    return switch (operator) {
      case SUM -> VectorOperators.ADD;
      case PROD -> VectorOperators.MUL;
      case MIN -> signed ? VectorOperators.MIN : VectorOperators.UMIN;
      case MAX -> signed ? VectorOperators.MAX : VectorOperators.UMAX;
      case LAND, BAND -> VectorOperators.AND;
      case LOR, BOR -> VectorOperators.OR;
      case LXOR, BXOR -> VectorOperators.XOR;
      case MINLOC, MAXLOC -> throw new AssertionError(operator);
    };
  }
}
