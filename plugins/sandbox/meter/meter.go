// Package meter rewrites a WebAssembly module so that it can be stopped.
//
// Native guest code cannot be preempted: left alone, an endless loop would hold its thread, and the
// whole server at the next garbage collection. wazero's own remedy leaves native code at every loop,
// which makes Go guests ten times slower, and does not see recursion. So the module is given a fuel
// counter, charged at every function, loop and bulk operation. Each time that it runs out, the module
// calls an added, empty function, on which the host listens.
package meter

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

const header = "\x00asm\x01\x00\x00\x00"

// The ids of sections.
const (
	customSection   = 0
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	tableSection    = 4
	globalSection   = 6
	codeSection     = 10
	dataSection     = 11
	// Only a module with a dataCountSection can refer to its data segments by their numbers.
	dataCountSection = 12
)

var sectionOrder = []byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 10, 11}

// mostTableEntries bounds the tables, which lie outside the module's memory and its limit.
const mostTableEntries = 1 << 20

// Instrument returns the metered module, and the index of the function that it calls about once a
// millisecond. Additions go at the end of each index space, so nothing is renumbered. Custom sections
// are dropped, and data segments joined. It does not validate: the result is as valid as code was.
func Instrument(code []byte) (metered []byte, tick uint32, err error) {
	sections, err := split(code)
	if err != nil {
		return nil, 0, err
	}
	imports, err := countImports(sections[importSection])
	if err != nil {
		return nil, 0, err
	}
	if err := checkTables(sections[tableSection]); err != nil {
		return nil, 0, err
	}
	types, globals := sections[typeSection].count, sections[globalSection].count
	tick = imports + sections[functionSection].count
	m := additions{fuel: globals, tick: tick, refuel: tick + 1, chargeBulk: tick + 2}
	bodies, err := m.meterBodies(sections[codeSection])
	if err != nil {
		return nil, 0, err
	}
	sections[codeSection] = section{sections[codeSection].count, bodies}

	if _, areNumbered := sections[dataCountSection]; !areNumbered && sections[dataSection].count > 1 {
		sections[dataSection] = joinData(sections[dataSection])
	}

	const function, i32, mutable = 0x60, 0x7f, 1
	nothingToNothing, i32ToI32 := unsigned(nil, types), unsigned(nil, types+1)
	sections.extend(typeSection, []byte{function, 0, 0}, []byte{function, 1, i32, 1, i32})
	sections.extend(globalSection, []byte{i32, mutable, opI32Const, 0, opEnd})
	sections.extend(functionSection, nothingToNothing, nothingToNothing, i32ToI32)
	sections.extend(codeSection, m.bodies()...)
	return sections.join(len(code) + len(code)/8), tick, nil
}

// section is the number that each kind of section starts with, mostly a count, and the rest.
type section struct {
	count uint32
	items []byte
}

type sections map[byte]section

func split(code []byte) (sections, error) {
	if !bytes.HasPrefix(code, []byte(header)) {
		return nil, errors.New("it is not a WebAssembly module")
	}
	all, r := sections{}, reader{data: code, at: len(header)}
	for r.more() {
		id := r.byte()
		content := reader{data: r.sized()}
		if id == customSection || r.err != nil {
			continue
		}
		if _, repeated := all[id]; repeated || int(id) > len(sectionOrder) {
			return nil, fmt.Errorf("it has a repeated or unsupported section, number %d", id)
		}
		count := content.number()
		all[id], r.err = section{count, content.data[content.at:]}, content.err
	}
	return all, r.err
}

func (all sections) extend(id byte, items ...[]byte) {
	s := all[id]
	s.items = s.items[:len(s.items):len(s.items)] // the next section lies behind it
	for _, item := range items {
		s.count, s.items = s.count+1, append(s.items, item...)
	}
	all[id] = s
}

func (all sections) join(capacity int) []byte {
	out := append(make([]byte, 0, capacity), header...)
	for _, id := range sectionOrder {
		if s, present := all[id]; present {
			count := unsigned(nil, s.count)
			out = unsigned(append(out, id), uint32(len(count)+len(s.items)))
			out = append(append(out, count...), s.items...)
		}
	}
	return out
}

// countImports refuses every import but functions, which are all that the host has.
func countImports(imports section) (uint32, error) {
	r := reader{data: imports.items}
	for i := uint32(0); i < imports.count && r.err == nil; i++ {
		from, name := r.sized(), r.sized()
		if kind := r.byte(); kind != 0 {
			return 0, fmt.Errorf("it needs the unknown import %q", string(from)+"."+string(name))
		}
		r.number()
	}
	return imports.count, r.err
}

func checkTables(tables section) error {
	r, entries := reader{data: tables.items}, uint64(0)
	for i := uint32(0); i < tables.count && r.err == nil; i++ {
		r.valueType()
		hasMaximum := r.byte() == 1
		entries += uint64(r.number())
		if entries > mostTableEntries {
			return fmt.Errorf("its tables have more than %d entries", mostTableEntries)
		}
		if hasMaximum {
			r.number()
		}
	}
	return r.err
}

func unsigned(dst []byte, n uint32) []byte { return binary.AppendUvarint(dst, uint64(n)) }

// signed appends a number that is not negative, in the form of one that could be.
func signed(dst []byte, n uint32) []byte {
	for ; n >= 0x40; n >>= 7 {
		dst = append(dst, byte(n)|0x80)
	}
	return append(dst, byte(n))
}
