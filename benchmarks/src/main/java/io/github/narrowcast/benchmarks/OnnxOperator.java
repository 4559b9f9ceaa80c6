package io.github.narrowcast.benchmarks;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import com.google.protobuf.ByteString;
import io.github.narrowcast.DType;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;

/**
 * A model of one operator, run on one thread the way that ONNX Runtime is fastest from Java.
 * Constants are initializers, which it packs once. Inputs and outputs are direct buffers that are
 * bound once, so that a call copies nothing.
 */
final class OnnxOperator {
  /** The domain of the operators that only ONNX Runtime has. */
  static final String CONTRIB = "com.microsoft";

  private static final int IR_VERSION = 10;
  private static final int OPSET = 21;

  private final OrtEnvironment environment = OrtEnvironment.getEnvironment();
  private final GraphProto.Builder graph = GraphProto.newBuilder().setName("benchmark");
  private final NodeProto.Builder node;
  private final Map<String, OnnxTensor> inputs = new HashMap<>();
  private final Map<String, OnnxTensor> outputs = new HashMap<>();
  private final Resources resources;

  /** Something that ONNX Runtime may refuse. */
  private interface Request<T> {
    T get() throws OrtException;
  }

  OnnxOperator(String domain, String type, Resources resources) {
    this.node = NodeProto.newBuilder().setDomain(domain).setOpType(type);
    this.resources = resources;
  }

  OnnxOperator(String type, Resources resources) {
    this("", type, resources);
  }

  static Contender peer(String name, double ops, Function<Resources, Call> setup) {
    return new Contender("ONNX Runtime " + name, Engine.NATIVE, ops, setup);
  }

  OnnxOperator attribute(String name, long value) {
    node.addAttributeBuilder().setName(name).setType(AttributeProto.AttributeType.INT).setI(value);
    return this;
  }

  OnnxOperator attribute(String name, String value) {
    node.addAttributeBuilder()
        .setName(name)
        .setType(AttributeProto.AttributeType.STRING)
        .setS(ByteString.copyFromUtf8(value));
    return this;
  }

  /** Adds the next operand as an input. */
  OnnxOperator input(Encoding encoding, Matrix values, long... shape) {
    DType dtype = (DType) encoding.storage();
    String name = nextOperand();
    graph.addInput(describe(name, dtype, shape));
    inputs.put(
        name,
        isFloat8(dtype)
            ? float8(dtype, values, shape)
            : wrap(encoding.store(values, Placement.NATIVE, resources), shape));
    return this;
  }

  /** Adds the next operand as an initializer. */
  OnnxOperator constant(DType dtype, Buffer buffer, long... shape) {
    graph
        .addInitializerBuilder()
        .setName(nextOperand())
        .setDataType(type(dtype))
        .addAllDims(Arrays.stream(shape).boxed().toList())
        .setRawData(ByteString.copyFrom(buffer.segment().toArray(ValueLayout.JAVA_BYTE)));
    return this;
  }

  OnnxOperator constant(Encoding encoding, Matrix values) {
    Buffer buffer = encoding.store(values, Placement.HEAP, resources);
    return constant((DType) encoding.storage(), buffer, values.rows(), values.columns());
  }

  OnnxOperator scalar(DType dtype, float value) {
    Matrix one = Matrix.draw(1, 1, (_, _) -> value);
    return constant(dtype, Encoding.of(dtype).store(one, Placement.HEAP, resources));
  }

  private String nextOperand() {
    String name = "in" + node.getInputCount();
    node.addInput(name);
    return name;
  }

  /** Adds the next output, and returns a reader for use after a call. */
  LongToDoubleFunction output(DType dtype, long... shape) {
    String name = declareOutput(dtype, shape);
    long length = Arrays.stream(shape).reduce(1, Math::multiplyExact);
    if (!isFloat8(dtype)) {
      Buffer buffer = resources.allocate(dtype, length, Placement.NATIVE);
      outputs.put(name, wrap(buffer, shape));
      return buffer::get;
    }
    Matrix zeros = Matrix.draw((int) shape[0], (int) (length / shape[0]), (_, _) -> 0);
    OnnxTensor tensor = float8(dtype, zeros, shape);
    outputs.put(name, tensor);
    // Each getByteBuffer() copies the tensor, so it is called once, when the first value is read.
    Map<String, Buffer> copies = new HashMap<>();
    Function<String, Buffer> copy =
        _ -> new Buffer(dtype, MemorySegment.ofBuffer(tensor.getByteBuffer()));
    return index -> copies.computeIfAbsent(name, copy).get(index);
  }

  private String declareOutput(DType dtype, long[] shape) {
    String name = "out" + node.getOutputCount();
    node.addOutput(name);
    graph.addOutput(describe(name, dtype, shape));
    return name;
  }

  /** Creates the session and returns the call. */
  Runnable load() {
    OrtSession session = session();
    return () -> ask(() -> session.run(inputs, outputs)).close();
  }

  private OrtSession session() {
    ModelProto.Builder model =
        ModelProto.newBuilder().setIrVersion(IR_VERSION).setGraph(graph.addNode(node));
    model.addOpsetImportBuilder().setDomain("").setVersion(OPSET);
    model.addOpsetImportBuilder().setDomain(CONTRIB).setVersion(1);
    return ask(() -> {
      OrtSession.SessionOptions options = resources.keep(new OrtSession.SessionOptions());
      options.setIntraOpNumThreads(1);
      options.setInterOpNumThreads(1);
      options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.ALL_OPT);
      return resources.keep(environment.createSession(model.build().toByteArray(), options));
    });
  }

  private OnnxTensor wrap(Buffer buffer, long[] shape) {
    ByteBuffer bytes = buffer.segment().asByteBuffer().order(ByteOrder.nativeOrder());
    OnnxJavaType type = javaType((DType) buffer.storage());
    return resources.keep(ask(() -> OnnxTensor.createTensor(environment, bytes, shape, type)));
  }

  /** The Java API cannot create an 8-bit float tensor, but it can hold one that a model made. */
  private OnnxTensor float8(DType dtype, Matrix values, long[] shape) {
    OnnxOperator cast =
        new OnnxOperator("Cast", resources)
            .attribute("to", type(dtype))
            .input(Encoding.of(DType.F32), values, shape);
    cast.declareOutput(dtype, shape);
    return (OnnxTensor) resources.keep(ask(() -> cast.session().run(cast.inputs))).get(0);
  }

  private static boolean isFloat8(DType dtype) {
    return dtype == DType.F8E4M3 || dtype == DType.F8E5M2;
  }

  private static ValueInfoProto describe(String name, DType dtype, long[] shape) {
    ValueInfoProto.Builder value = ValueInfoProto.newBuilder().setName(name);
    var dimensions =
        value.getTypeBuilder().getTensorTypeBuilder().setElemType(type(dtype)).getShapeBuilder();
    for (long extent : shape) {
      dimensions.addDimBuilder().setDimValue(extent);
    }
    return value.build();
  }

  /** ONNX's number for a dtype. */
  static int type(DType dtype) {
    return switch (dtype) {
      case F32 -> TensorProto.DataType.FLOAT_VALUE;
      case F16 -> TensorProto.DataType.FLOAT16_VALUE;
      case BF16 -> TensorProto.DataType.BFLOAT16_VALUE;
      case F8E4M3 -> TensorProto.DataType.FLOAT8E4M3FN_VALUE;
      case F8E5M2 -> TensorProto.DataType.FLOAT8E5M2_VALUE;
      case I8 -> TensorProto.DataType.INT8_VALUE;
      case U8 -> TensorProto.DataType.UINT8_VALUE;
      case I32 -> TensorProto.DataType.INT32_VALUE;
      default -> throw new UnsupportedOperationException("no tensors of " + dtype);
    };
  }

  private static OnnxJavaType javaType(DType dtype) {
    return switch (dtype) {
      case F32 -> OnnxJavaType.FLOAT;
      case F16 -> OnnxJavaType.FLOAT16;
      case BF16 -> OnnxJavaType.BFLOAT16;
      case I8 -> OnnxJavaType.INT8;
      case U8 -> OnnxJavaType.UINT8;
      case I32 -> OnnxJavaType.INT32;
      default -> throw new UnsupportedOperationException("no buffers of " + dtype);
    };
  }

  private static <T> T ask(Request<T> request) {
    try {
      return request.get();
    } catch (OrtException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
