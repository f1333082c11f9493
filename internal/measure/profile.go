package measure

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"serbench/internal/result"
	"serbench/worker/protocol"
)

// Profile writes pprof files for each row that works, in a pass that isn't timed.
// A folder that is "" gets none.
func (t Timer) Profile(ctx context.Context, rows []result.Row, cpuDir, memDir string) error {
	sweep := slices.ContainsFunc(rows, func(r result.Row) bool { return r.Records != rows[0].Records || r.CPU != rows[0].CPU })
	var failures error
	for i, row := range rows {
		if !row.Status.Works() {
			continue
		}
		t.Progress(float64(i)/float64(len(rows)), row.Name())
		name := row.ID().FileName() + "." + string(row.Mode)
		if sweep {
			name += fmt.Sprintf(".%d-records.%d-cpu", row.Records, row.CPU)
		}
		job := t.job(protocol.Profile, row.Records)
		addRow(&job, row, protocol.Known{})
		if cpuDir != "" {
			job.CPUProfile = filepath.Join(cpuDir, name+".cpu.pprof")
		}
		if memDir != "" {
			job.MemProfile = filepath.Join(memDir, name+".mem.pprof")
		}
		if err := t.Run(ctx, job, row.CPU, func(protocol.Event) {}); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil && failures == nil {
			failures = fmt.Errorf("cannot profile %s: %w", row.Codec, err)
		}
	}
	return failures
}
