import protobuf from 'protobufjs';

/** The few fields of the ONNX file format that our graphs use. */
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Port inputs = 11; repeated Port outputs = 12; repeated Port typed = 13;
  }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; optional string name = 3;
    optional string operator = 4; repeated Attribute attributes = 5; optional string domain = 7;
  }
  message Attribute {
    optional string name = 1; optional float real = 2; optional int64 whole = 3;
    optional string text = 4; repeated int64 list = 8; optional int32 kind = 20;
  }
  message Tensor {
    repeated int64 dims = 1; optional int32 type = 2; optional string name = 8;
    optional bytes data = 9; repeated Entry external = 13; optional int32 location = 14;
  }
  message Entry { optional string key = 1; optional string value = 2; }
  message Port { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 element = 1; }
`;
const Model = protobuf.parse(SCHEMA).root.lookupType('Model');

export const ELEMENT_TYPES = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7 } as const;
export type ElementType = keyof typeof ELEMENT_TYPES;

/** A bare number is an integer attribute. */
export type Attributes = Record<string, number | { real: number } | string | number[]>;

export interface Node {
  /** An operator outside the standard set is prefixed with its domain: `com.microsoft.FastGelu`. */
  operator: string;
  inputs: string[];
  outputs: string[];
  attributes: Attributes;
}

export interface Constant {
  type: ElementType;
  dims: readonly number[];
  /** Absent for weights: a protobuf holds 2 GB at most, so they travel beside it. */
  data?: ArrayBufferView;
}

export interface GraphParts {
  nodes: Node[];
  constants: ReadonlyMap<string, Constant>;
  inputs: ReadonlyMap<string, ElementType>;
  outputs: string[];
  /** The tensors whose type the runtime cannot infer. */
  typed: ReadonlyMap<string, ElementType>;
}

export function encodeModel({ nodes, constants, inputs, outputs, typed }: GraphParts): Uint8Array {
  return Model.encode({
    irVersion: 10,
    opsets: [
      { domain: '', version: 20 },
      { domain: 'com.microsoft', version: 1 },
    ],
    graph: {
      name: 'unified-qg',
      nodes: nodes.map(nodeMessage),
      constants: [...constants].map(([name, constant]) => tensorMessage(name, constant)),
      inputs: [...inputs].map(portMessage),
      typed: [...typed].map(portMessage),
      outputs: outputs.map((name) => ({ name })),
    },
  }).finish();
}

function portMessage([name, type]: [string, ElementType]): object {
  return { name, type: { tensor: { element: ELEMENT_TYPES[type] } } };
}

function nodeMessage({ operator, inputs, outputs, attributes }: Node): object {
  const dot = operator.lastIndexOf('.');
  return {
    name: outputs[0],
    operator: operator.slice(dot + 1),
    domain: operator.slice(0, Math.max(dot, 0)),
    inputs,
    outputs,
    attributes: Object.entries(attributes).map(([name, value]) => {
      if (typeof value === 'number') return { name, kind: 2, whole: value };
      if (typeof value === 'string') return { name, kind: 3, text: value };
      if (Array.isArray(value)) return { name, kind: 7, list: value };
      return { name, kind: 1, real: value.real };
    }),
  };
}

function tensorMessage(name: string, { type, dims, data }: Constant): object {
  const head = { name, dims, type: ELEMENT_TYPES[type] };
  return !data
    ? { ...head, location: 1, external: [{ key: 'location', value: name }] }
    : { ...head, data: new Uint8Array(data.buffer, data.byteOffset, data.byteLength) };
}
