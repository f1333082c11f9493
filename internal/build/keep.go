package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"serbench"
)

// Keep copies a worker's generated code into dir as a module that builds there. Each program
// that was built with upgrades becomes a module in a folder below.
func (b *Builder) Keep(ctx context.Context, w *Worker, dir string) (err error) {
	for i, part := range w.Parts() {
		switch {
		case i == 0:
			err = b.keepOne(ctx, part, dir)
		case part.Paths != nil && err == nil:
			err = b.keepOne(ctx, part, filepath.Join(dir, fmt.Sprint("upgraded-", i)))
		}
	}
	return err
}

func (b *Builder) keepOne(ctx context.Context, w *Worker, dir string) (err error) {
	undo := b.scratch.Checkpoint()
	defer func() { err = errors.Join(err, undo()) }()
	if err := b.scratch.SetUpgrades(w.upgrades); err != nil {
		return err
	}
	// What its rows add to other packages is in neither its sources nor the cache, so it is made again.
	if err := b.extendAll(ctx, w.rows, w); err != nil {
		return err
	}
	return errors.Join(
		os.CopyFS(filepath.Join(dir, "worker"), os.DirFS(w.sources)),
		os.CopyFS(filepath.Join(dir, "serbench"), serbench.Sources()),
		b.scratch.Save(dir, "./serbench"),
	)
}
