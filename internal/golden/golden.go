// Package golden compares a test's output with a file that records it.
package golden

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// UpdateVar names the variable that makes [Check] write the files instead.
const UpdateVar = "SERBENCH_UPDATE"

// Check fails the test unless the file at path holds got.
func Check(t *testing.T, path, got string) {
	t.Helper()
	if os.Getenv(UpdateVar) != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("%s differs (-recorded +got). If that is meant, run the test with %s=1.\n%s", path, UpdateVar, diff)
	}
}
