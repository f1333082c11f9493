package calls

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// isFresh reports whether a pointer is certainly to a zero value when some calls decode into it. That is so for
// a new variable which nothing touches before, unless a loop comes back to a call, and for one that has just been set to zero.
func isFresh(pointer ssa.Value, site, direct ssa.CallInstruction) bool {
	if direct != site && isInLoop(direct.Block(), nil) {
		return false
	}
	if wasJustZeroed(pointer, site) {
		return true
	}
	variable, isNew := pointer.(*ssa.Alloc)
	if !isNew || variable.Parent() != site.Parent() || isInLoop(site.Block(), variable.Block()) {
		return false
	}
	isAfter := func(i ssa.Instruction) bool {
		if i.Block() == site.Block() {
			return slices.Index(i.Block().Instrs, i) >= slices.Index(i.Block().Instrs, ssa.Instruction(site))
		}
		return !reaches(i.Block(), site.Block(), variable.Block())
	}
	for _, use := range *variable.Referrers() {
		if made, isArgument := use.(*ssa.MakeInterface); isArgument && !slices.ContainsFunc(*made.Referrers(), func(i ssa.Instruction) bool { return !isAfter(i) }) {
			continue
		}
		if !isAfter(use) {
			return false
		}
	}
	return true
}

// wasJustZeroed reports whether the last thing that changes any memory before a call, on the only way to it,
// stores the zero value through the pointer.
func wasJustZeroed(pointer ssa.Value, site ssa.Instruction) bool {
	block := site.Block()
	for before := block.Instrs[:slices.Index(block.Instrs, site)]; ; before = block.Instrs {
		for _, instruction := range slices.Backward(before) {
			switch i := instruction.(type) {
			case *ssa.Store:
				zero, isConstant := i.Val.(*ssa.Const)
				return isConstant && zero.Value == nil && isSameAddress(i.Addr, pointer)
			case *ssa.Call:
				if builtin, ok := i.Call.Value.(*ssa.Builtin); !ok || builtin.Name() != "len" {
					return false
				}
			case *ssa.FieldAddr, *ssa.MakeInterface, *ssa.BinOp, *ssa.Convert, *ssa.ChangeType, *ssa.If, *ssa.Jump, *ssa.DebugRef:
			default:
				return false
			}
		}
		if len(block.Preds) != 1 {
			return false
		}
		block = block.Preds[0]
	}
}

func isSameAddress(a, b ssa.Value) bool {
	x, isField := a.(*ssa.FieldAddr)
	y, isFieldToo := b.(*ssa.FieldAddr)
	return a == b || isField && isFieldToo && x.Field == y.Field && isSameAddress(x.X, y.X)
}

// isInLoop reports whether a block can run again without passing through another.
func isInLoop(block, avoiding *ssa.BasicBlock) bool { return reaches(block, block, avoiding) }

// reaches reports whether control can go from the end of one block to another, without entering a third.
func reaches(from, to, avoiding *ssa.BasicBlock) bool {
	seen := map[*ssa.BasicBlock]bool{avoiding: true}
	for queue := slices.Clone(from.Succs); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			if seen[next] = true; next == to {
				return true
			}
			queue = append(queue, next.Succs...)
		}
	}
	return false
}
