package io.github.narrowcast.x86;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.CodeWriter;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.enc.Encoder;
import io.github.narrowcast.x86.Operand.Broadcast;
import io.github.narrowcast.x86.Operand.Imm32;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Writes one routine of a {@link NativeCode#shape}: its frame, its tables, its branches and its
 * 64-bit integer instructions.
 *
 * <p>It drives iced's encoder directly. The fluent assembler of that library is a class of a
 * megabyte, slow to load, with separate types for each register width.
 */
final class Assembler implements CodeWriter {
  /** Where the instructions start; the tables lie before them. */
  static final int ENTRY = 2048;

  /** Free for passing a value from one instruction to the next. */
  static final Reg RAX = new Reg(Register.RAX);

  static final Reg RBX = new Reg(Register.RBX);
  static final Reg RCX = new Reg(Register.RCX);

  private static final Reg RSP = new Reg(Register.RSP);
  private static final int[] NUMBERS = {
    Register.RDI, Register.RSI, Register.RDX, Register.RCX, Register.R8, Register.R9
  };
  private static final int[] SPARE = {
    Register.R10, Register.R11, Register.RBX, Register.RBP,
    Register.R12, Register.R13, Register.R14, Register.R15
  };
  private static final int FIRST_CALLEE_SAVED = 2;

  /** The bytes of a frame: far less than the stack that the JVM keeps for native code. */
  private static final int FRAME = 13 * 1024;

  /** The most pointer arguments. Since a frame is aligned, it starts with a copy of them. */
  private static final int POINTERS = 5;

  private static final Mem CALLERS_STACK = RSP.at(0);

  private static final int MAX_BYTES = 32 * 1024;

  /** How two unsigned numbers compare. */
  enum Condition {
    EQUAL(Code.JE_REL32_64),
    NOT_EQUAL(Code.JNE_REL32_64),
    BELOW(Code.JB_REL32_64),
    NOT_BELOW(Code.JAE_REL32_64);

    private final int jump;

    Condition(int jump) {
      this.jump = jump;
    }
  }

  private final ByteBuffer out = ByteBuffer.allocate(MAX_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private final Encoder encoder = new Encoder(64, this);
  private final Map<IntBuffer, Mem> tables = new HashMap<>();
  private int tableBytes;
  private int sparesTaken;

  Assembler() {
    out.position(ENTRY);
    for (int i = FIRST_CALLEE_SAVED; i < SPARE.length; i++) {
      emit(Code.PUSH_R64, new Reg(SPARE[i]));
    }
    move(RAX, RSP);
    add(RSP, -FRAME);
    and(RSP, -Simd.LINE);
    store(CALLERS_STACK, RAX);
    int savedAndReturn = SPARE.length - FIRST_CALLEE_SAVED + 1;
    Reg passing = new Reg(SPARE[0]);
    for (int i = 0; i < POINTERS; i++) {
      move(passing, RAX.at((savedAndReturn + i) * Long.BYTES));
      store(pointer(i), passing);
    }
  }

  /** Ends the routine and returns its tables and instructions. */
  byte[] finish() {
    move(RSP, CALLERS_STACK);
    for (int i = SPARE.length - 1; i >= FIRST_CALLEE_SAVED; i--) {
      emit(Code.POP_R64, new Reg(SPARE[i]));
    }
    emit(Code.RETNQ);
    return Arrays.copyOf(out.array(), out.position());
  }

  /** The register in which a numeric argument arrives. */
  Reg number(int index) {
    return new Reg(NUMBERS[index]);
  }

  /** The stack slot that holds a pointer argument. */
  Mem pointer(int index) {
    return CALLERS_STACK.plus((1 + index) * Long.BYTES);
  }

  /** Takes a general register that holds no argument. */
  Reg register() {
    return new Reg(SPARE[sparesTaken++]);
  }

  /** Takes a register for the lowest bits of a number, and shifts them out of it. */
  Reg takeField(Reg fields, int bits) {
    Reg field = register();
    move(field, fields);
    and(field, (1 << bits) - 1);
    shiftRight(fields, bits);
    return field;
  }

  /** The routine's own stack memory, which starts a cache line. */
  Mem locals() {
    return RSP.at(Simd.LINE);
  }

  /** Stores constants beside the code, once however often they are asked for. */
  Mem table(int[] words) {
    IntBuffer contents = IntBuffer.wrap(words.clone());
    Mem table = tables.get(contents);
    if (table == null) {
      table = new Mem(Register.RIP, Register.NONE, 1, tableBytes);
      tables.put(contents, table);
      out.slice(tableBytes, ENTRY - tableBytes).order(out.order()).asIntBuffer().put(words);
      tableBytes += words.length * Integer.BYTES;
    }
    return table;
  }

  void move(Reg to, Operand from) {
    emit(Code.MOV_R64_RM64, to, from);
  }

  void move(Reg to, int value) {
    emit(Code.MOV_RM64_IMM32, to, new Imm32(value));
  }

  void moveLong(Reg to, long value) {
    Instruction instruction = instruction(Code.MOV_R64_IMM64, new Operand[] {to});
    instruction.setOpKind(1, OpKind.IMMEDIATE64);
    instruction.setImmediate64(value);
    encode(instruction);
  }

  void loadByte(Reg to, Mem from) {
    emit(Code.MOVZX_R64_RM8, to, from);
  }

  void loadShort(Reg to, Mem from) {
    emit(Code.MOVZX_R64_RM16, to, from);
  }

  void store(Mem to, Reg from) {
    emit(Code.MOV_RM64_R64, to, from);
  }

  /** Stores the low byte of RAX. */
  void storeByte(Mem to) {
    emit(Code.MOV_RM8_R8, to, new Reg(Register.AL));
  }

  void address(Reg to, Mem of) {
    emit(Code.LEA_R64_M, to, of);
  }

  void add(Reg to, Operand addend) {
    emit(Code.ADD_R64_RM64, to, addend);
  }

  void add(Operand to, int addend) {
    emit(Code.ADD_RM64_IMM32, to, new Imm32(addend));
  }

  void subtract(Reg from, Operand subtrahend) {
    emit(Code.SUB_R64_RM64, from, subtrahend);
  }

  void and(Reg to, int mask) {
    emit(Code.AND_RM64_IMM32, to, new Imm32(mask));
  }

  void shiftRight(Reg value, int bits) {
    emit(Code.SHR_RM64_IMM8, value, new Imm8(bits));
  }

  /** Lowers an unsigned value to the limit if it is above it. */
  void clamp(Reg value, Operand limit) {
    emit(Code.CMP_R64_RM64, value, limit);
    emit(Code.CMOVA_R64_RM64, value, limit);
  }

  /** Hints at a cache line. It never faults, whatever the address. */
  void prefetch(Mem line) {
    emit(Code.PREFETCHT0_M8, line);
  }

  /** Likewise for the second-level cache, which can wait for more lines at once. */
  void prefetchFar(Mem line) {
    emit(Code.PREFETCHT1_M8, line);
  }

  /** Jumps forward if the condition holds, to where {@link #land} is given the result. */
  int skipIf(Operand left, Condition condition, int right) {
    emit(Code.CMP_RM64_IMM32, left, new Imm32(right));
    jump(condition, out.position());
    return out.position();
  }

  int skipIf(Reg left, Condition condition, Operand right) {
    emit(Code.CMP_R64_RM64, left, right);
    jump(condition, out.position());
    return out.position();
  }

  /** Jumps forward, whatever holds. */
  int skip() {
    repeat(out.position());
    return out.position();
  }

  void land(int skip) {
    out.putInt(skip - Integer.BYTES, out.position() - skip);
  }

  /** Returns the start of a loop, for {@link #repeatIf}. */
  int loop() {
    return out.position();
  }

  void repeat(int loop) {
    encode(Instruction.createBranch(Code.JMP_REL32_64, loop));
  }

  void repeatIf(int loop, Operand left, Condition condition, int right) {
    emit(Code.CMP_RM64_IMM32, left, new Imm32(right));
    jump(condition, loop);
  }

  void repeatIf(int loop, Reg left, Condition condition, Operand right) {
    emit(Code.CMP_R64_RM64, left, right);
    jump(condition, loop);
  }

  private void jump(Condition condition, int target) {
    encode(Instruction.createBranch(condition.jump, target));
  }

  /** Writes any instruction, given as one of iced's {@link Code} constants. */
  void emit(int code, Operand... operands) {
    encode(instruction(code, operands));
  }

  /** Writes a vector instruction that zeroes the lanes which the mask leaves out. */
  void emitMasked(Reg mask, int code, Operand... operands) {
    Instruction instruction = instruction(code, operands);
    instruction.setOpMask(mask.id());
    instruction.setZeroingMasking(true);
    encode(instruction);
  }

  private void encode(Instruction instruction) {
    encoder.encode(instruction, out.position());
  }

  @Override
  public void writeByte(byte value) {
    out.put(value);
  }

  private static Instruction instruction(int code, Operand[] operands) {
    Instruction instruction = new Instruction();
    instruction.setCode(code);
    // Not a pattern switch: linking one costs more than assembling a whole routine.
    for (int i = 0; i < operands.length; i++) {
      if (operands[i] instanceof Reg register) {
        instruction.setOpKind(i, OpKind.REGISTER);
        instruction.setOpRegister(i, register.id());
      } else if (operands[i] instanceof Mem memory) {
        setMemory(instruction, i, memory);
      } else if (operands[i] instanceof Broadcast broadcast) {
        setMemory(instruction, i, broadcast.word());
        instruction.setBroadcast(true);
      } else if (operands[i] instanceof Imm8 immediate) {
        instruction.setOpKind(i, OpKind.IMMEDIATE8);
        instruction.setImmediate(i, immediate.value());
      } else if (operands[i] instanceof Imm32 immediate) {
        instruction.setOpKind(i, OpKind.IMMEDIATE32TO64);
        instruction.setImmediate(i, immediate.value());
      }
    }
    return instruction;
  }

  private static void setMemory(Instruction instruction, int operand, Mem memory) {
    instruction.setOpKind(operand, OpKind.MEMORY);
    instruction.setMemoryBase(memory.base());
    instruction.setMemoryIndex(memory.index());
    instruction.setMemoryIndexScale(memory.scale());
    instruction.setMemoryDisplacement64(memory.displacement());
    instruction.setMemoryDisplSize(displacementSize(memory));
  }

  /** The encoder widens a one-byte displacement that does not fit. */
  private static int displacementSize(Mem memory) {
    if (memory.base() == Register.RIP) {
      return Long.BYTES;
    }
    return memory.displacement() == 0 ? 0 : 1;
  }
}
