package result

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// Each file in testdata was saved by a release. They must never be edited.
func TestReleasedResultsOpenWhole(t *testing.T) {
	names, _ := filepath.Glob("testdata/v*.json")
	if len(names) < Version {
		t.Fatalf("found %q, want at least a file for each of %d versions", names, Version)
	}
	for _, name := range names {
		saved, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		d, err := Parse(saved)
		if err != nil {
			t.Fatal(err)
		}
		again, err := d.JSON()
		var want, got any
		if err != nil || json.Unmarshal(saved, &want) != nil || json.Unmarshal(again, &got) != nil {
			t.Fatal(name, "is not JSON", err)
		}
		wantWithin(t, name, want, got)
	}
}

// wantWithin checks that got has all that want has. It may have more fields.
func wantWithin(t *testing.T, path string, want, got any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key := range want {
			wantWithin(t, path+"."+key, want[key], object[key])
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			t.Fatalf("%s has %d elements, want %d", path, len(list), len(want))
		}
		for i := range want {
			wantWithin(t, path+"[]", want[i], list[i])
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	}
}
