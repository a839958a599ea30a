// What any plugin for mcpd needs: the record format, the two buffers and the fixed exports.

const HEADER_BYTES = 5

/** A row of fields that is being written. Fields that are zero are left out. */
export class Record {
  out: u8[] = []

  bytes(tag: u8, value: Uint8Array): Record {
    this.out.push(tag)
    for (let shift = 0; shift < 32; shift += 8) this.out.push(u8(value.length >> shift))
    for (let i = 0; i < value.length; i++) this.out.push(value[i])
    return this
  }

  text(tag: u8, value: string): Record {
    return this.bytes(tag, utf8(value))
  }

  record(tag: u8, value: Record): Record {
    return this.bytes(tag, value.finish())
  }

  int(tag: u8, value: u64): Record {
    const word = new Uint8Array(8)
    store<u64>(word.dataStart, value)
    return value ? this.bytes(tag, word) : this
  }

  float(tag: u8, value: f64): Record {
    return this.int(tag, reinterpret<u64>(value))
  }

  finish(): Uint8Array {
    const bytes = new Uint8Array(this.out.length)
    bytes.set(this.out)
    return bytes
  }
}

function utf8(text: string): Uint8Array {
  return Uint8Array.wrap(String.UTF8.encode(text))
}

/** Every value that a record has under a tag. A record that is cut short aborts the call. */
export function list(record: Uint8Array, tag: u8): Uint8Array[] {
  const values: Uint8Array[] = []
  for (let at = 0; at < record.length; ) {
    const start = at + HEADER_BYTES
    assert(start <= record.length)
    const size = load<u32>(record.dataStart + at + 1)
    assert(size <= u32(record.length - start))
    if (record[at] === tag) values.push(record.subarray(start, start + size))
    at = start + size
  }
  return values
}

/** A field's bytes, which are empty if it is absent. */
export function field(record: Uint8Array, tag: u8): Uint8Array {
  const values = list(record, tag)
  return values.length ? values.pop() : new Uint8Array(0)
}

export function text(bytes: Uint8Array): string {
  return String.UTF8.decodeUnsafe(bytes.dataStart, bytes.length)
}

// The host reads and writes these by address. Being globals keeps them from the garbage collector.
let input = new Uint8Array(0)
let output = new Uint8Array(0)

export function mcpd_abi_v1(): void {}

export function mcpd_buffer(size: i32): usize {
  input = new Uint8Array(size)
  return input.dataStart
}

export function request(size: i32): Uint8Array {
  return input.subarray(0, size)
}

export function reply(record: Record): u64 {
  return answer(1, record.finish())
}

export function fail(message: string): u64 {
  return answer(2, utf8(message))
}

/** Has the host put prompts to the model, and make the call again with their replies. */
export function ask(prompts: Record): u64 {
  return answer(3, prompts.finish())
}

function answer(status: u8, body: Uint8Array): u64 {
  output = new Uint8Array(1 + body.length)
  output[0] = status
  output.set(body, 1)
  return (u64(output.dataStart) << 32) | u64(output.length)
}
