package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"serbench/internal/catalog"
	"serbench/internal/printable"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

// A Task is a unit to verify and time, and its codec's entry.
type Task struct {
	unit.Unit
	Entry catalog.Entry
}

// Refusal returns why the task can't be done, whatever the type, or "".
func (t Task) Refusal() string {
	if own := t.Entry.OwnCompressions(t.Mode); own != nil && !slices.Contains(own, t.Compression) {
		return fmt.Sprintf("%s compresses its own files, with %s", t.Codec, strings.Join(printable.Strings(own), ", "))
	}
	return ""
}

// Tasks returns the plan's units, codec by codec.
func (p Plan) Tasks() []Task {
	var tasks []Task
	for _, e := range p.Codecs {
		for _, mode := range p.Modes {
			if !e.Suits(mode) || p.compareSlices && bench.UsesRedis(mode) && !p.isCompared(e.Codec.Uncompressed().In(mode)) {
				continue
			}
			for _, compression := range p.compressions(e, mode) {
				tasks = append(tasks, Task{unit.Choice{Codec: e.Codec, Compression: compression}.In(mode), e})
			}
		}
	}
	return tasks
}

// compressions returns those for one codec and mode. A columnar format is given one that it
// lacks only if both were named; its row then says why it can't.
func (p Plan) compressions(e catalog.Entry, mode unit.Mode) []unit.Compression {
	wanted := p.config.Compressions
	strict := len(wanted) > 0 && p.config.Named()
	switch {
	case len(wanted) > 0:
	case p.compareSlices && mode == bench.Batch:
		wanted = e.WeighedCompressions()
	case p.config.Weigh != nil && !bench.SpecOf(mode).IsBatch() && !bench.IsUnderLoad(mode):
		wanted = e.WeighedCompressions()
	case !bench.SpecOf(mode).WritesFile:
		wanted = []unit.Compression{unit.None}
	case p.compareFiles && e.FileComparison != nil:
		wanted = e.FileComparison
	default:
		wanted = e.UsualCompressions()
	}
	// Only a row that is compressed like the baseline could take its place.
	if given := p.config.Baseline; e.Codec == given.Codec || given.Compressed() && e.Format.Name == p.BaselineEntry.Format.Name {
		wanted = append(slices.Clip(wanted), given.Compression)
	}
	own := e.OwnCompressions(mode)
	return slices.DeleteFunc(catalog.Compressions(), func(c unit.Compression) bool {
		return !slices.Contains(wanted, c) || c.HasDictionary() && !bench.IsPerRecord(mode) || !strict && own != nil && !slices.Contains(own, c)
	})
}

// Compressors returns those that a worker has to link.
func (p Plan) Compressors() []catalog.Compressor {
	used := map[catalog.Compressor]bool{}
	for _, t := range p.Tasks() {
		if c, ok := t.Entry.Compressor(t.Compression); ok {
			used[c] = true
		}
	}
	return slices.DeleteFunc(catalog.Compressors(), func(c catalog.Compressor) bool { return !used[c] })
}

// KeptFiles returns where each task's bytes are kept in dir. A file gets its usual
// name, such as records.jsonl.zst, unless an earlier row has that.
func (p Plan) KeptFiles(dir string) map[unit.Unit]string {
	paths := map[unit.Unit]string{}
	taken := map[string]bool{}
	for _, t := range p.Tasks() {
		name := EncodedFile(t.Unit)
		if bench.SpecOf(t.Mode).WritesFile {
			name = t.recordsFile(taken)
		}
		taken[name] = true
		paths[t.Unit] = filepath.Join(dir, name)
	}
	return paths
}

// EncodedDir is the folder, among the kept files, for the bytes of the modes that write no file.
const EncodedDir = "encoded"

// EncodedFile returns the name, among the kept files, for the bytes of such a mode.
func EncodedFile(u unit.Unit) string {
	name := u.Codec.FileName() + "." + string(u.Mode)
	if u.Choice().Compressed() {
		name += "." + string(u.Compression)
	}
	return filepath.Join(EncodedDir, name)
}

func (t Task) recordsFile(taken map[string]bool) string {
	compressor, _ := t.Entry.Compressor(t.Compression)
	extension, inside := cmp.Or(t.Entry.Format.Extension, ".bin"), t.Entry.OwnCompressions(bench.File) != nil
	if !inside {
		extension += compressor.Extension
	}
	switch {
	case !taken["records"+extension]:
		return "records" + extension
	case inside && t.Codec.Variant == unit.Plain:
		return fmt.Sprintf("records.%s%s", t.Compression, extension)
	}
	return fmt.Sprintf("records.%s.%s%s", t.Codec.FileName(), t.Compression, extension)
}

// Lanes deals units out to n processes, about as many to each. A library's stay together and in order.
func Lanes(units []unit.Unit, n int) [][]unit.Unit {
	sizes := map[string]int{}
	for _, u := range units {
		sizes[u.Codec.Library]++
	}
	lanes, loads := make([][]unit.Unit, n), make([]int, n)
	laneOf := map[string]int{}
	for _, u := range units {
		lane, dealt := laneOf[u.Codec.Library]
		if !dealt {
			lane = slices.Index(loads, slices.Min(loads))
			laneOf[u.Codec.Library] = lane
			loads[lane] += sizes[u.Codec.Library]
		}
		lanes[lane] = append(lanes[lane], u)
	}
	return lanes
}
