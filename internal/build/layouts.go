package build

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Layouts returns the linker's flags for each copy of a worker that is to be timed.
//
// Where a function happens to lie in memory can change its time by a tenth or more, and
// every process of one program has the same luck. So the rounds take turns among copies
// whose functions are spaced differently. The first is what a plain go build gives.
func Layouts() []string { return []string{"", "-funcalign=64", "-funcalign=128"} }

// InLayouts returns p, to be linked in each of the [Layouts].
func (p Program) InLayouts() Program {
	p.copies = len(Layouts()) - 1
	return p
}

// executables returns the path in dir of p in each of its layouts.
func (p Program) executables(dir string) (paths []string) {
	for i := range 1 + p.copies {
		name := fmt.Sprintf("serbench-%s-%d", p.dir, i)
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// linkCopies makes the other layouts of the program that was linked last.
func (b *Builder) linkCopies(ctx context.Context, p Program, w *Worker) error {
	var group errgroup.Group
	for i := 1; i < len(w.Paths); i++ {
		group.Go(func() error { return b.goBuild(ctx, p, Layouts()[i], w.Paths[i]) })
	}
	return group.Wait()
}
