package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"serbench/internal/catalog"
	"serbench/worker/protocol"
)

// A task is a unit, and the library that it belongs to.
type task struct {
	protocol.Unit
	entry catalog.Entry
}

// refusal returns why the task can't be done, whatever the type, or "".
func (t task) refusal() string {
	if e := t.entry; e.IsTable() && !slices.Contains(e.Compressions, t.Compression) {
		return fmt.Sprintf("%s compresses its own pages, with %s", e.Name, strings.Join(e.Compressions, ", "))
	}
	return ""
}

// tasks returns what the options ask for, library by library.
func (o options) tasks() []task {
	var tasks []task
	for _, e := range o.codecs {
		for _, mode := range o.modes {
			if !e.Suits(mode) {
				continue
			}
			for _, compression := range o.compressionsFor(e, mode) {
				tasks = append(tasks, task{protocol.Unit{Codec: e.Name, Case: mode, Compression: compression}, e})
			}
		}
	}
	return tasks
}

func (o options) compressionsFor(e catalog.Entry, mode string) []string {
	var wanted []string
	switch matrix := o.spec.Matrix; {
	case o.compress != nil && (o.named || !e.IsTable()):
		return o.compress
	case o.compress != nil:
		wanted = o.compress
	case mode != protocol.File:
		return []string{catalog.None}
	case matrix[e.Name] != nil:
		wanted = matrix[e.Name]
	case e.IsTable():
		wanted = []string{catalog.None, "snappy", "zstd"}
	default:
		wanted = []string{catalog.None, "lz4", "zstd", "gzip"}
	}
	return slices.DeleteFunc(compressions(), func(c string) bool {
		return !slices.Contains(wanted, c) || e.IsTable() && !slices.Contains(e.Compressions, c)
	})
}

// compressions returns the names that -compress takes.
func compressions() []string {
	names := []string{catalog.None}
	for _, c := range catalog.Compressors() {
		names = append(names, c.Name)
	}
	return names
}

// compressors returns those that the tasks need a worker to link.
func compressors(tasks []task) []catalog.Compressor {
	return slices.DeleteFunc(catalog.Compressors(), func(c catalog.Compressor) bool {
		return !slices.ContainsFunc(tasks, func(t task) bool { return t.Compression == c.Name && !t.entry.IsTable() })
	})
}

// keptNames returns where each task's bytes are kept in dir. A file gets its usual
// name, such as records.jsonl.zst, unless an earlier row has that.
func keptNames(tasks []task, dir string) map[string]string {
	names, taken := map[string]string{}, map[string]bool{}
	for _, t := range tasks {
		suffix, codec := "", strings.ReplaceAll(t.Codec, ":", "-")
		for _, c := range catalog.Compressors() {
			if c.Name == t.Compression && !t.entry.IsTable() {
				suffix = c.Extension
			}
		}
		if t.Case != protocol.File {
			name := codec + "." + t.Case
			if t.Compression != catalog.None {
				name += "." + t.Compression
			}
			names[t.String()] = filepath.Join(dir, "encoded", name)
			continue
		}
		extension := cmp.Or(t.entry.Format.Extension, ".bin") + suffix
		name := "records" + extension
		if taken[name] {
			name = "records." + codec + "." + t.Compression + extension
			if t.entry.IsTable() {
				name = "records." + t.Compression + extension
			}
		}
		names[t.String()], taken[name] = filepath.Join(dir, name), true
	}
	return names
}
