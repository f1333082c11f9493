package input

import (
	"context"
	"os"
	"path/filepath"

	"serbench"
	"serbench/internal/input/gather"
	"serbench/internal/schema"
	"serbench/worker/protocol"
	"serbench/worker/records/stored"
)

// Stored is bytes that the user's program wrote, which only the baseline can turn into records.
type Stored struct {
	Path  string
	From  string // in words
	Kind  protocol.StoredKind
	Bytes int // the most of them to keep
	// Compression names what a file was decompressed with as it was read, if anything.
	Compression string
}

func storedPath(o Options) string { return filepath.Join(o.Temp, "stored") }

// setStored makes the bytes at [storedPath] the input's values.
func (in *Input) setStored(kind protocol.StoredKind, from string, o Options) {
	in.Stored, in.Path = &Stored{Path: storedPath(o), From: from, Kind: kind, Bytes: o.budget()}, filepath.Join(o.Temp, "records")
	in.Source = asMessages(in.Type, schema.Qualify(serbench.WorkerPath("records"), "None")+"["+in.Type.Go+"]")
}

// gather collects the values of a folder or a Redis server.
func (s Spec) gather(ctx context.Context, in *Input, o Options) error {
	stage := o.Progress.Start("reading stored values", 0)
	defer stage.End()
	var h *gather.Harvest
	var err error
	kind, limits := protocol.StoredValues, gather.Limits{Count: o.Count, Bytes: o.budget()}
	if s.Redis.URL != "" {
		h, err = gather.Redis(ctx, s.Redis, limits, func(done float64) { stage.Set(done, "") })
	} else {
		kind = protocol.StoredFiles
		h, err = gather.Folder(ctx, s.storedFolder, Shown(s.storedFolder), o.Seed, limits)
	}
	if err != nil {
		return &Error{err}
	}
	var file []byte
	for _, item := range h.Items {
		file = stored.Append(file, item)
	}
	in.setStored(kind, h.From, o)
	in.Notes = append(in.Notes, h.Notes...)
	return os.WriteFile(storedPath(o), file, 0o600)
}
