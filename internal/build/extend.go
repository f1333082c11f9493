package build

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"serbench/internal/cache"
	"serbench/internal/gotool"
	"serbench/worker/protocol"
)

// extendAll runs the generators that add files to packages which aren't the adapter's own. One
// whose files don't compile is undone, or it would cost every row.
func (b *Builder) extendAll(ctx context.Context, rows []row, w *Worker) error {
	outcomes := map[string]error{} // variants may share an adapter
	for _, r := range rows {
		if r.emitted.Extend == nil {
			continue
		}
		if _, done := outcomes[r.dir]; !done {
			undo := b.scratch.Checkpoint()
			if outcomes[r.dir] = b.extend(ctx, r); outcomes[r.dir] != nil {
				if err := errors.Join(ctx.Err(), undo()); err != nil {
					return err
				}
			}
		}
		if err := outcomes[r.dir]; err != nil {
			w.Missing[r.Codec] = Failure{Reason: "its generator failed: " + err.Error()}
		}
	}
	return nil
}

func (b *Builder) extend(ctx context.Context, r row) error {
	files, err := r.emitted.Extend(b.scratch.Runner(ctx, ""))
	if err != nil {
		return err
	}
	overlay, own := map[string][]byte{}, map[string][]byte{}
	var packages []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		dir, err := b.editableDir(ctx, path.Dir(name))
		if err != nil {
			return err
		}
		// The package may have a file of the same name, from a run with other options.
		added := "serbench_" + path.Base(name)
		overlay[filepath.Join(dir, added)], packages = files[name], append(packages, path.Dir(name))
		if below, ok := strings.CutPrefix(path.Dir(name), b.scratch.Module+"/"); ok {
			own[below+"/"+added] = files[name]
		}
	}
	if err := b.scratch.Overlay(overlay); err != nil {
		return err
	}
	if _, err := b.scratch.Go(ctx, gotool.Command{Args: append([]string{"build", "--"}, packages...)}); err != nil {
		return fmt.Errorf("its code does not compile: %w", err)
	}
	return b.scratch.Write(own) // so that a kept module builds
}

// editableDir returns a package's folder. The go command allows no overlay in its module cache,
// so a module there is first replaced with a copy.
func (b *Builder) editableDir(ctx context.Context, pkg string) (string, error) {
	listed, err := b.scratch.List(ctx, true, pkg)
	if err != nil {
		return "", err
	}
	p := listed[len(listed)-1]
	if b.scratch.Editable(p.Dir) {
		return p.Dir, nil
	}
	sum := sha256.Sum256([]byte(protocol.CopiedModule + p.Module.Dir)) // which has the version in it
	entry, ok := b.cache.Get(cache.Key(sum[:]))
	if !ok {
		entry, err = b.cache.Put(cache.Key(sum[:]), func(dir string) error {
			return os.CopyFS(filepath.Join(dir, protocol.CopiedModule), os.DirFS(p.Module.Dir))
		})
		if err != nil {
			return "", err
		}
	}
	root := filepath.Join(entry, protocol.CopiedModule)
	return filepath.Join(root, strings.TrimPrefix(p.Dir, p.Module.Dir)), b.scratch.Replace(ctx, p.Module.Path, root)
}
