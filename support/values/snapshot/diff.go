package snapshot

import (
	"cmp"
	"fmt"
	"strings"

	"serbench/support/values/differ"
)

// Diff words each place at which two snapshots differ.
func Diff(want, got any) (found []string) {
	for _, leaf := range differ.Trees(want, got) {
		text := fmt.Sprintf("got %s, want %s", brief(leaf.Got), brief(leaf.Want))
		if leaf.Want == nil && leaf.Got == nil {
			text = "the field has been added or removed"
		}
		found = append(found, pathOf(leaf)+": "+text)
	}
	return found
}

func pathOf(leaf differ.Leaf) string {
	path := ""
	for _, step := range leaf.Steps {
		if id, isKey := step.(string); !isKey {
			path += fmt.Sprintf("[%d]", step)
		} else if name, _, _ := strings.Cut(id, " "); id != Entries {
			path += "." + name
		}
	}
	return cmp.Or(strings.TrimPrefix(path, "."), "the record")
}

func brief(snap any) string {
	switch snap := snap.(type) {
	case nil:
		return "nothing"
	case string:
		return fmt.Sprintf("%.80q", snap)
	case []any:
		return fmt.Sprintf("%d elements", len(snap))
	}
	return "a struct or a map"
}
