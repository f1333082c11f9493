package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"serbench"
)

// Keep copies a worker's generated code into dir as a module that builds there.
func (b *Builder) Keep(ctx context.Context, w *Worker, dir string) (err error) {
	// What its rows add to other packages is in neither its sources nor the cache, so it is made again.
	undo := b.scratch.Checkpoint()
	defer func() { err = errors.Join(err, undo()) }()
	if err := b.extendAll(ctx, w.rows, w); err != nil {
		return err
	}
	return errors.Join(
		os.CopyFS(filepath.Join(dir, "worker"), os.DirFS(w.sources)),
		os.CopyFS(filepath.Join(dir, "serbench"), serbench.Sources()),
		b.scratch.Save(dir, "./serbench"),
	)
}
