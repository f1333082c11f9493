package calls

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// isFresh reports whether a pointer is certainly to a zero value when some calls decode into it. That is so for
// a new variable which nothing touches before, unless a loop comes back to a call.
func isFresh(pointer ssa.Value, site, direct ssa.CallInstruction) bool {
	variable, isNew := pointer.(*ssa.Alloc)
	if !isNew || variable.Parent() != site.Parent() || direct != site && isInLoop(direct.Block(), nil) || isInLoop(site.Block(), variable.Block()) {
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
