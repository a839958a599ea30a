package plugintest

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Tiny is a plugin assembled by hand. It compiles in no time, and can be wrong in ways that the SDK cannot.
type Tiny struct {
	Manifest wire.Manifest
	// Marker replaces the export that names the ABI's version.
	Marker string
	// Import is the module and name of a function to import, if any. Its index is 0.
	Import [2]string
	// Answer is the code of function 3 (4 with an Import), from i32 to i64, which is exported for
	// every ability. By default it gives an empty record.
	Answer []byte
}

// Redactor returns a Tiny that redacts the matches of a pattern.
func Redactor(rule, pattern string) Tiny {
	rules := []wire.Rule{{Name: rule, Pattern: pattern}}
	return Tiny{Manifest: wire.Manifest{Abilities: []string{wire.Redaction}, Rules: rules}}
}

// Reply returns the code that replies with size bytes from an address. At 0 lies wire.StatusOK,
// then the manifest; the end of the one page of memory is zeros.
func Reply(address, size uint32) []byte {
	code := []byte{0x42} // i64.const
	for n := int64(address)<<32 | int64(size); ; n >>= 7 {
		if n >= -0x40 && n < 0x40 {
			return append(code, byte(n)&0x7f)
		}
		code = append(code, byte(n)|0x80)
	}
}

// Code returns the module.
func (t Tiny) Code() []byte {
	const i32, i64, function, i32Const, end = 0x7f, 0x7e, 0x60, 0x41, 0x0b
	var imports [][]byte
	if t.Import[1] != "" {
		imports = append(imports, slices.Concat(sized([]byte(t.Import[0])), sized([]byte(t.Import[1])), []byte{0, 0}))
	}
	export := func(name string, index int) []byte { return append(sized([]byte(name)), 0, byte(len(imports)+index)) }
	body := func(code []byte) []byte { return sized(slices.Concat([]byte{0}, code, []byte{end})) }
	manifest := wire.Append([]byte{wire.StatusOK}, &t.Manifest)
	if t.Answer == nil {
		t.Answer = Reply(0, 1)
	}
	return slices.Concat(
		[]byte("\x00asm\x01\x00\x00\x00"),
		section(1, []byte{function, 0, 0}, []byte{function, 1, i32, 1, i32}, []byte{function, 1, i32, 1, i64}),
		section(2, imports...),
		section(3, []byte{0}, []byte{1}, []byte{2}, []byte{2}),
		section(5, []byte{0, 1}),
		section(7, append(sized([]byte("memory")), 2, 0),
			export(cmp.Or(t.Marker, wire.VersionPrefix+wire.Version), 0),
			export(wire.Buffer, 1), export(wire.ExportPrefix+wire.Configure, 2),
			export(wire.ExportPrefix+wire.Redaction, 3), export(wire.ExportPrefix+wire.Scoring, 3)),
		section(10, body(nil), body([]byte{i32Const, 0x80, 0x20}), body(Reply(0, uint32(len(manifest)))),
			body(t.Answer)),
		section(11, append([]byte{0, i32Const, 0, end}, sized(manifest)...)),
	)
}

func sized(content []byte) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
}

func section(id byte, items ...[]byte) []byte {
	return append([]byte{id}, sized(append([]byte{byte(len(items))}, slices.Concat(items...)...))...)
}
