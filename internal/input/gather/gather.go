// Package gather collects stored values from a folder or a Redis server, as bytes. Only a worker has the
// baseline, so decoding them is left to package stored.
package gather

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"serbench/internal/input/sample"
	"serbench/internal/printable"
)

// Limits say when to stop.
type Limits struct{ Count, Bytes int }

// A Harvest is what was collected.
type Harvest struct {
	Items [][]byte
	From  string // in words
	Notes []string

	bytes, tooLarge int
}

func (h *Harvest) add(item []byte) { h.Items, h.bytes = append(h.Items, item), h.bytes+len(item) }

func (h *Harvest) isFull(l Limits) bool { return len(h.Items) >= l.Count || h.bytes >= l.Bytes }

// note adds one about n things, if there are any.
func (h *Harvest) note(n int, noun, format string) {
	if n > 0 {
		h.Notes = append(h.Notes, fmt.Sprintf(format, printable.Count(n, noun)))
	}
}

func (h *Harvest) noteTooLarge() {
	h.note(h.tooLarge, "value", fmt.Sprintf("The sample leaves out %%s of more than %d MB.", sample.MaxRecordBytes/1_000_000))
}

// Folder reads a seeded sample of the files in and below dir, apart from hidden ones. shown is its name in reports.
func Folder(ctx context.Context, dir, shown string, seed uint64, l Limits) (*Harvest, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch isHidden := name != "." && strings.HasPrefix(entry.Name(), "."); {
		case err != nil:
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case !isHidden && !entry.IsDir():
			names = append(names, filepath.Join(dir, name))
		}
		return cmp.Or(err, ctx.Err())
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	h := &Harvest{From: "the files in " + shown}
	for _, name := range names {
		if h.isFull(l) {
			h.From = fmt.Sprintf("a seeded sample of the %s files in %s", printable.Int(len(names)), shown)
			break
		}
		if err := cmp.Or(ctx.Err(), h.addFile(name)); err != nil {
			return nil, err
		}
	}
	if h.noteTooLarge(); len(h.Items) == 0 {
		return nil, fmt.Errorf("%s has no file of up to %d MB", dir, sample.MaxRecordBytes/1_000_000)
	}
	return h, nil
}

func (h *Harvest) addFile(name string) error {
	switch info, err := os.Stat(name); {
	case err != nil || !info.Mode().IsRegular():
		return err
	case info.Size() > sample.MaxRecordBytes:
		h.tooLarge++
		return nil
	}
	data, err := os.ReadFile(name)
	h.add(data)
	return err
}
