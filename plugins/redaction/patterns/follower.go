package patterns

import (
	"regexp/syntax"
	"slices"
)

// follower goes along the instructions that take no character.
type follower struct {
	instructions []syntax.Inst
	// isVisited is all false between calls.
	isVisited      []bool
	visited, found []uint32
}

func newFollower(instructions []syntax.Inst) follower {
	return follower{instructions: instructions, isVisited: make([]bool, len(instructions))}
}

// follow returns the instructions that take a character or match, and that can be reached from
// threads without taking one, where the given assertions hold. The slice is reused.
func (f *follower) follow(threads []uint32, holds syntax.EmptyOp) []uint32 {
	f.visited = f.visited[:0]
	f.found = f.found[:0]
	for _, at := range threads {
		f.visit(at)
	}
	for i := 0; i < len(f.visited); i++ {
		switch in := &f.instructions[f.visited[i]]; in.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			f.visit(in.Out)
			f.visit(in.Arg)
		case syntax.InstCapture, syntax.InstNop:
			f.visit(in.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(in.Arg)&^holds == 0 {
				f.visit(in.Out)
			}
		case syntax.InstFail:
		default:
			f.found = append(f.found, f.visited[i])
		}
	}
	for _, at := range f.visited {
		f.isVisited[at] = false
	}
	return f.found
}

func (f *follower) visit(at uint32) {
	if !f.isVisited[at] {
		f.isVisited[at] = true
		f.visited = append(f.visited, at)
	}
}

func matchesNothing(program *syntax.Prog) bool {
	f := newFollower(program.Inst)
	reached := f.follow([]uint32{uint32(program.Start)}, ^syntax.EmptyOp(0))
	return slices.ContainsFunc(reached, func(at uint32) bool { return program.Inst[at].Op == syntax.InstMatch })
}
