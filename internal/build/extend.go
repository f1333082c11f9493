package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"serbench/internal/cache"
)

// extendAll runs the generators that add files to packages which aren't the adapter's own. One
// whose files don't compile is undone, or it would cost every row.
func (b *Builder) extendAll(ctx context.Context, rows []linked, w *Worker) error {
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

func (b *Builder) extend(ctx context.Context, r linked) error {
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
	if err := b.compile(ctx, packages...); err != nil {
		return fmt.Errorf("its code %w", err)
	}
	return b.scratch.Write(own) // so that a kept module builds
}

// editableDir returns a package's folder. The go command allows no overlay in its module cache,
// so a module there is first replaced with a copy.
func (b *Builder) editableDir(ctx context.Context, pkg string) (string, error) {
	listed, err := b.scratch.List(ctx, false, pkg)
	if err != nil {
		return "", err
	}
	p := listed[len(listed)-1]
	if b.scratch.Editable(p.Dir) {
		return p.Dir, nil
	}
	key := cache.Key("copy of " + p.Module.Dir) // which has the version in it
	entry, ok := b.cache.Get(key)
	if !ok {
		entry, err = b.cache.Put(key, func(dir string) error {
			return os.CopyFS(filepath.Join(dir, "module"), os.DirFS(p.Module.Dir))
		})
		if err != nil {
			return "", err
		}
	}
	root := filepath.Join(entry, "module")
	return filepath.Join(root, strings.TrimPrefix(p.Dir, p.Module.Dir)), b.scratch.Replace(ctx, p.Module.Path, root)
}
