package io.github.narrowcast.x86;

import com.github.icedland.iced.x86.Register;

/** What an instruction works on. Registers are numbered as in iced's {@link Register}. */
sealed interface Operand {
  /** A general, vector or mask register. */
  record Reg(int id) implements Operand {
    /** The memory at this register plus a displacement. */
    Mem at(int displacement) {
      return new Mem(id, Register.NONE, 1, displacement);
    }

    /** The memory at this register plus {@code index * scale}. */
    Mem at(Reg index, int scale) {
      return at(0).plus(index, scale);
    }
  }

  /** The memory at {@code base + index * scale + displacement}. */
  record Mem(int base, int index, int scale, int displacement) implements Operand {
    Mem plus(int bytes) {
      return new Mem(base, index, scale, displacement + bytes);
    }

    /** Gives an index to an address that has none. */
    Mem plus(Reg register, int times) {
      return new Mem(base, register.id(), times, displacement);
    }
  }

  /** The word in some memory, in every lane. Only AVX-512 instructions take one. */
  record Broadcast(Mem word) implements Operand {}

  /** The 8-bit immediate of a shift or a shuffle. */
  record Imm8(int value) implements Operand {}

  /** A 32-bit immediate that is sign-extended to 64 bits. */
  record Imm32(int value) implements Operand {}
}
