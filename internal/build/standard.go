package build

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"strconv"

	"serbench"
	"serbench/internal/catalog"
)

// useStandardLibrary makes the adapters of the libraries that the user's Go includes import
// them from there.
func (b *Builder) useStandardLibrary() error {
	overlay := map[string][]byte{}
	for _, e := range catalog.StandardEntries(b.scratch.Env.Release()) {
		for _, name := range e.SourceFiles() {
			source, err := fs.ReadFile(serbench.Sources(), name)
			if err != nil {
				return err
			}
			for from, to := range e.Standard.Imports {
				source = bytes.ReplaceAll(source, []byte(strconv.Quote(from)), []byte(strconv.Quote(to)))
			}
			overlay[filepath.Join(b.scratch.Runtime, filepath.FromSlash(name))] = source
		}
	}
	return b.scratch.Overlay(overlay)
}
