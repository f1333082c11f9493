package run

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"serbench/internal/output"
	"serbench/internal/plan"
	"serbench/internal/printable"
	"serbench/internal/redisserver"
	"serbench/internal/scratchdir"
)

// connect gets a Redis server if a mode needs one.
func (s *session) connect(ctx context.Context) (err error) {
	switch {
	case !s.plan.UsesRedis():
		return nil
	case s.config.Redis.Addr != "":
		if s.server, err = redisserver.Connect(s.config.Redis); err != nil {
			return err
		}
		s.server.Sweep(s.Inherited)
		return s.LeaveNote(s.server.Trace())
	}
	s.server, err = redisserver.Start(ctx, s.Temp)
	if errors.Is(err, redisserver.ErrNotInstalled) && !s.config.NeedsRedis {
		s.noRedis = err
		return nil
	}
	return err
}

// makeFolders makes those that the run writes to, so that a fault in one costs no wait.
func (s *session) makeFolders() (err error) {
	f := s.config.Folders
	for _, dir := range []string{f.Output, f.Keep, f.CPUProfile, f.MemProfile, f.Files} {
		if dir == "" {
			continue
		}
		if err := output.Check(dir); err != nil {
			return err
		}
	}
	if f.Keep != "" {
		if s.keptDir, err = claim(f.Keep); err != nil {
			return err
		}
	}
	s.filesDir, err = scratchdir.Make(cmp.Or(f.Files, s.Temp))
	return err
}

// claim returns dir if it is empty, and otherwise a new folder in it, so that no run
// writes over another's files. Making the folder for encoded bytes is the claim.
func claim(dir string) (string, error) {
	others, err := os.ReadDir(dir)
	if err == nil && len(others) == 0 && os.Mkdir(filepath.Join(dir, plan.EncodedDir), 0o700) == nil {
		return dir, nil
	}
	dir, err = os.MkdirTemp(dir, time.Now().Format("serbench_20060102_150405_"))
	if err != nil {
		return "", err
	}
	return dir, os.Mkdir(filepath.Join(dir, plan.EncodedDir), 0o700)
}

// close removes all that the run has put outside its temporary folder.
func (s *session) close() {
	if s.filesDir != nil {
		s.filesDir.Remove()
	}
	if s.server != nil {
		if err := s.server.Close(); err != nil {
			s.Progress.Note("serbench: %s", printable.Line(err.Error()))
		}
	}
}
