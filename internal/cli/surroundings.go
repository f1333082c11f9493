package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"serbench/internal/output"
	"serbench/internal/printable"
	"serbench/internal/redisserver"
	"serbench/worker/protocol"
	"serbench/worker/redis"
)

// connect gets a Redis server if a mode needs one. Without one, the modes that
// weren't asked for by name are left out.
func (s *session) connect(ctx context.Context) (err error) {
	switch {
	case !slices.ContainsFunc(s.modes, protocol.UsesRedis):
	case s.redis.Addr != "":
		if s.server, err = redisserver.Connect(s.redis); errors.Is(err, redis.ErrAddress) {
			return usageError{err}
		}
	default:
		if s.server, err = redisserver.Start(ctx, s.temp); errors.Is(err, redisserver.ErrNotInstalled) && !s.redisNamed {
			s.modes, s.skipped = slices.DeleteFunc(slices.Clone(s.modes), protocol.UsesRedis), "The Redis modes are left out: "+err.Error()+"."
			return nil
		}
	}
	return err
}

// prepare makes the folders that a run writes to, so that a fault in one costs no wait.
func (s *session) prepare() (err error) {
	for _, dir := range []string{s.output, s.keep, s.cpuProfile, s.memProfile, s.dir} {
		if dir != "" {
			if err := output.Check(dir); err != nil {
				return err
			}
		}
	}
	if s.files, err = os.MkdirTemp(cmp.Or(s.dir, s.temp), "serbench-files-"); err != nil || s.keep == "" {
		return err
	}
	// Making this folder claims an empty one; no run writes over another's files.
	s.kept = s.keep
	others, err := os.ReadDir(s.keep)
	others = slices.DeleteFunc(others, func(e os.DirEntry) bool { return e.Name() == filepath.Base(s.files) })
	if err != nil || len(others) > 0 || os.Mkdir(filepath.Join(s.keep, "encoded"), 0o700) != nil {
		if s.kept, err = os.MkdirTemp(s.keep, time.Now().Format("serbench_20060102_150405_")); err == nil {
			err = os.Mkdir(filepath.Join(s.kept, "encoded"), 0o700)
		}
	}
	return err
}

// job returns what all of the session's jobs have in common.
func (s *session) job() protocol.Job {
	job := protocol.Job{Dir: s.files, Sync: s.fsync}
	if s.server != nil {
		job.Redis = s.server.Config
	}
	return job
}

// close removes all that the session has put outside its temporary folder.
func (s *session) close() {
	if s.files != "" {
		_ = os.RemoveAll(s.files) // nothing more could be done about a failure
	}
	if s.server != nil {
		if err := s.server.Close(); err != nil {
			s.progress.Note("serbench: %s", printable.Line(err.Error()))
		}
	}
}
