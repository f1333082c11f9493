package scratchdir

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAKilledRunsFolderIsSwept(t *testing.T) {
	parent := t.TempDir()
	made := func() *Dir {
		d, err := Make(parent)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(d.Remove)
		return d
	}
	living, killed, users := made(), made(), filepath.Join(parent, "serbench-2024")
	if err := errors.Join(killed.lock.Close(), os.Mkdir(users, 0o700)); err != nil {
		t.Fatal(err)
	}
	made()
	for path, want := range map[string]bool{living.Path: true, users: true, killed.Path: false} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}
