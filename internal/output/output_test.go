package output

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestRunsInOneSecondKeepTheirFiles(t *testing.T) {
	dir, at := t.TempDir(), time.Date(2025, 1, 2, 3, 4, 5, 0, time.UTC)
	var wg sync.WaitGroup
	for run := range 8 {
		wg.Go(func() {
			data := fmt.Append(nil, run)
			paths, err := Save(dir, at, []File{{"a_", ".json", data}, {"b_", ".csv", data}})
			if err != nil {
				t.Error(err)
			}
			for _, path := range paths {
				if got, _ := os.ReadFile(path); string(got) != string(data) {
					t.Errorf("%s holds %q, want %q", path, got, data)
				}
			}
		})
	}
	wg.Wait()
	if entries, _ := os.ReadDir(dir); len(entries) != 16 || entries[0].Name() != "a_20250102_030405.json" {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestCheck(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	if err := Check(dir); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Check(file); err == nil || !strings.HasPrefix(err.Error(), "cannot write to "+file) {
		t.Errorf("got %v", err)
	}
}
