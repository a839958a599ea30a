package meter

import (
	"errors"
	"slices"
)

const (
	opBlock, opLoop, opIf, opEnd = 0x02, 0x03, 0x04, 0x0b
	opCall                       = 0x10
	opLocalGet                   = 0x20
	opGlobalGet, opGlobalSet     = 0x23, 0x24
	opI32Const                   = 0x41
	opI32LessThan                = 0x48
	opI32Sub                     = 0x6b
	opI32ShiftRight              = 0x76
	opMisc, opVector             = 0xfc, 0xfd
	noResult                     = 0x40
)

const (
	// A unit of fuel pays for 1<<unitShift bytes, of code gone through or of memory copied.
	unitShift = 6
	fullTank  = 1 << 19
	// mostLocals is the limit that browsers set on a function.
	mostLocals = 50_000
)

// additions are the indexes of the added global and functions.
type additions struct{ fuel, tick, refuel, chargeBulk uint32 }

// charge appends code that takes from the fuel what the instructions in cost leave on the stack.
func (m additions) charge(dst, cost []byte) []byte {
	dst = append(unsigned(append(dst, opGlobalGet), m.fuel), cost...)
	dst = unsigned(append(dst, opI32Sub, opGlobalSet), m.fuel)
	dst = unsigned(append(dst, opGlobalGet), m.fuel)
	dst = unsigned(append(dst, opI32Const, 0, opI32LessThan, opIf, noResult, opCall), m.refuel)
	return append(dst, opEnd)
}

// bodies returns the code of tick, refuel and chargeBulk, which passes an operation's length through.
func (m additions) bodies() [][]byte {
	refuel := signed(append(unsigned([]byte{opCall}, m.tick), opI32Const), fullTank)
	refuel = unsigned(append(refuel, opGlobalSet), m.fuel)
	chargeBulk := append(m.charge(nil, []byte{opLocalGet, 0, opI32Const, unitShift, opI32ShiftRight}), opLocalGet, 0)

	var bodies [][]byte
	for _, code := range [][]byte{nil, refuel, chargeBulk} {
		const noLocals = 0
		bodies = append(bodies,
			slices.Concat(unsigned(nil, uint32(len(code)+2)), []byte{noLocals}, code, []byte{opEnd}))
	}
	return bodies
}

func (m additions) meterBodies(code section) ([]byte, error) {
	r, out := reader{data: code.items}, make([]byte, 0, len(code.items)+len(code.items)/8)
	var body []byte
	for i := uint32(0); i < code.count && r.err == nil; i++ {
		original := reader{data: r.sized()}
		body = m.meterBody(body[:0], &original)
		r.fail(original.err)
		out = append(unsigned(out, uint32(len(body))), body...)
	}
	if r.more() {
		r.fail(errCutShort)
	}
	return out, r.err
}

// meterBody charges the whole function's length at its start and at each loop, since no more than
// that can run before the next charge.
func (m additions) meterBody(dst []byte, r *reader) []byte {
	charge := m.charge(nil, signed([]byte{opI32Const}, 1+uint32(len(r.data))>>unitShift))
	skipLocals(r)
	dst = append(append(dst, r.data[:r.at]...), charge...)
	copied := r.at
	for r.more() {
		start := r.at
		switch op := r.byte(); op {
		case opLoop:
			r.blockType()
			dst, copied = append(append(dst, r.data[copied:r.at]...), charge...), r.at
		case opMisc:
			if isBulk := skipMisc(r); isBulk {
				dst, copied = unsigned(append(append(dst, r.data[copied:start]...), opCall), m.chargeBulk), start
			}
		case opGlobalGet, opGlobalSet:
			if r.number() >= m.fuel {
				r.fail(errors.New("it uses a global that it does not have"))
			}
		default:
			skipOperands(r, op)
		}
	}
	return append(dst, r.data[copied:]...)
}

func skipLocals(r *reader) {
	locals := uint64(0)
	for groups := r.number(); groups > 0 && r.err == nil; groups-- {
		locals += uint64(r.number())
		if locals > mostLocals {
			r.fail(errors.New("one of its functions has too many locals"))
		}
		r.valueType()
	}
}

func skipOperands(r *reader, op byte) {
	switch {
	case op <= 0x01, op == 0x05, op == opEnd, op == 0x0f, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4, op == 0xd1:
		// control, drop, select, arithmetic and ref.is_null have none
	case op == opBlock, op == opIf:
		r.blockType()
	case op == 0x0c, op == 0x0d, op == opCall, op >= opLocalGet && op <= 0x26, op == 0x3f, op == 0x40, op == 0xd2:
		r.number() // a label, function, local, table or memory
	case op == 0x11, op >= 0x28 && op <= 0x3e: // call_indirect, loads and stores
		r.number()
		r.number()
	case op == 0x0e: // br_table
		for labels := uint64(r.number()) + 1; labels > 0 && r.err == nil; labels-- {
			r.number()
		}
	case op == 0x1c: // select with types
		for types := r.number(); types > 0 && r.err == nil; types-- {
			r.valueType()
		}
	case op == 0xd0: // ref.null
		r.valueType()
	case op == opI32Const, op == 0x42:
		r.skipSigned()
	case op == 0x43: // f32.const
		r.take(4)
	case op == 0x44: // f64.const
		r.take(8)
	case op == opVector:
		skipVector(r)
	default:
		r.unsupported("instruction", uint32(op))
	}
}

// skipMisc reports whether the instruction takes time by a length on top of the stack.
func skipMisc(r *reader) (isBulk bool) {
	switch op := r.number(); op {
	case 0, 1, 2, 3, 4, 5, 6, 7: // saturating conversions
	case 9, 13, 16: // data.drop, elem.drop, table.size
		r.number()
	case 11, 17: // memory.fill, table.fill
		r.number()
		return true
	case 8, 10, 12, 14: // memory.init, memory.copy, table.init, table.copy
		r.number()
		r.number()
		return true
	default:
		r.unsupported("instruction", opMisc<<8|op)
	}
	return false
}

func skipVector(r *reader) {
	// wazero takes one byte for the instruction, and runs a second as a nop. A longer form would
	// be read differently there and here.
	op := r.byte()
	if op >= 0x80 && r.byte() != 1 {
		r.unsupported("instruction", opVector<<8|uint32(op))
	}
	if hasAddress := op <= 11 || op >= 84 && op <= 93; hasAddress {
		r.number()
		r.number()
	}
	if hasLane := op >= 21 && op <= 34 || op >= 84 && op <= 91; hasLane {
		r.byte()
	}
	if op == 12 || op == 13 { // v128.const, i8x16.shuffle
		r.take(16)
	}
}
