package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"serbench/internal/result"
)

// A VersionChange is a module that was built at another version. Its Module is "go" for Go itself.
type VersionChange struct {
	Module string `json:"module"`
	Old    string `json:"old"`
	New    string `json:"new"`
}

// versions returns the version of Go, and of each module that a result knows.
func versions(d *result.Document) map[string]string {
	all := map[string]string{"go": d.Environment.Go}
	for _, r := range d.Rows {
		if _, upgraded := r.OwnUpgrade(); !upgraded && strings.Contains(r.Library, ".") && !d.Codec(r.Codec).Own {
			all[r.Library] = r.LibraryVersion
		}
	}
	maps.Copy(all, d.Environment.Modules)
	return all
}

func (r *Report) compareVersions(before, after *result.Document) {
	old, current := versions(before), versions(after)
	for _, module := range slices.Sorted(maps.Keys(current)) {
		if was, known := old[module]; known && was != current[module] {
			r.Versions = append(r.Versions, VersionChange{module, was, current[module]})
		}
	}
}

func (v VersionChange) String() string {
	name := v.Module
	if name == "go" {
		name = "Go"
	}
	return fmt.Sprintf("%s went from %s to %s.", name, v.Old, v.New)
}
