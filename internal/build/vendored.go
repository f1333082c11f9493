package build

import (
	"bytes"
	"context"
	"os"
	"path/filepath"

	"serbench/internal/gotool"
)

// useVendoredEdits overlays the user's edits to their vendored copy of a library that was
// downloaded whole. It reports whether there were any.
func (b *Builder) useVendoredEdits(ctx context.Context, packages []gotool.Package) (bool, error) {
	overlay := map[string][]byte{}
	for _, p := range packages {
		vendored := b.scratch.VendoredCopy(p)
		entries, _ := os.ReadDir(vendored) // the user may not import this package
		for _, entry := range entries {
			theirs, err := os.ReadFile(filepath.Join(vendored, entry.Name()))
			original, _ := os.ReadFile(filepath.Join(p.Dir, entry.Name())) // they may have added it
			if err != nil || filepath.Ext(entry.Name()) != ".go" || bytes.Equal(withoutReturns(theirs), withoutReturns(original)) {
				continue
			}
			dir, err := b.editableDir(ctx, p.ImportPath)
			if err != nil {
				return false, err
			}
			overlay[filepath.Join(dir, entry.Name())] = theirs
		}
	}
	return len(overlay) > 0, b.scratch.Overlay(overlay)
}

// withoutReturns undoes the line ends that git may give a checkout.
func withoutReturns(source []byte) []byte { return bytes.ReplaceAll(source, []byte("\r"), nil) }
